"""The reader's encoder and head together."""

from collections.abc import Sequence
from functools import lru_cache

import torch

from keste.ask.reader.config import ReaderConfig
from keste.ask.reader.features import Texts, View, view_questions, view_table
from keste.ask.reader.head import Head, Scores
from keste.extraction.adapted import AdaptedNetwork
from keste.extraction.tables.sheet import Sheet


class ReaderNetwork(AdaptedNetwork[ReaderConfig]):
    CONFIG = "reader.json", ReaderConfig
    head: Head

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        self.head = Head(self.size, config.width)
        self.tokenize = lru_cache(maxsize=100_000)(self._tokenize)

    def view(self, sheet: Sheet, questions: Sequence[str]) -> View:
        return view_questions(view_table(sheet, self.tokenize), questions, self.tokenize)

    def forward(self, views: Sequence[View]) -> list[Scores]:
        tokens = iter(self._encoded(_texts_of(views)))
        return [self.head(view, next(tokens), next(tokens)) for view in views]

    @torch.no_grad()
    def standardise(self, views: Sequence[View]) -> None:
        self.head.standardise(_texts_of(views), self.eval()._encoded(_texts_of(views)))

    def _encoded(self, texts: Sequence[Texts]) -> list[torch.Tensor]:
        states = iter(self.encoder([window for each in texts for window in each.windows]))
        return [torch.cat([next(states) for _ in each.windows]) for each in texts]

    def _tokenize(self, word: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(word, add_special_tokens=False).ids) or self._tokenize("-")


def _texts_of(views: Sequence[View]) -> list[Texts]:
    return [each for view in views for each in (view.table.texts, view.questions)]
