"""The linker's encoder and head together."""

from collections.abc import Sequence

import torch

from keste.extraction.adapted import AdaptedNetwork
from keste.extraction.document import Document, Sentence
from keste.extraction.linker.config import LinkerConfig
from keste.extraction.linker.head import Head, WordStates
from keste.extraction.linker.reading import Reading, read


class LinkerNetwork(AdaptedNetwork[LinkerConfig]):
    CONFIG = "linker.json", LinkerConfig
    head: Head

    def __init__(self, config: LinkerConfig) -> None:
        super().__init__(config)
        self.head = Head(self.size, config)

    def read(self, document: Document, sentences: Sequence[Sentence]) -> Reading:
        return read(document, sentences, self.tokenizer, self.config)

    def forward(self, readings: Sequence[Reading]) -> list[WordStates]:
        """One encoder pass for all the readings, which serves both linking and name tagging."""
        states = iter(self.encoder([window for reading in readings for window in reading.windows]))
        return [
            self.head.read_words(reading, torch.cat([next(states) for _ in reading.windows])) for reading in readings
        ]
