"""Answer with a trained reader."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from keste.ask.programs import execute
from keste.ask.reader.decoding import best_program
from keste.ask.reader.network import ReaderNetwork
from keste.batching import batched
from keste.extraction.pretrained import best_device
from keste.extraction.tables.sheet import Sheet
from keste.types.question import Answer

_CELLS_AT_ONCE = 6000  # counted once for each question


class EncoderReader:
    def __init__(self, folder: Path) -> None:
        self._network = ReaderNetwork.load(folder).to(best_device())
        self._network.quantise()

    @torch.inference_mode()
    def answer(self, asked: Sequence[tuple[str, Sheet]]) -> list[Answer]:
        """The questions on one table share its encoding."""
        questions: dict[Sheet, list[str]] = {}
        for question, sheet in asked:
            questions.setdefault(sheet, []).append(question)
        answers = {sheet: iter(self._answers(sheet, own)) for sheet, own in questions.items()}
        return [next(answers[sheet]) for _, sheet in asked]

    @torch.inference_mode()
    def word_vectors(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        return [each.cpu().numpy() for each in self._network.word_vectors(texts)]

    def _answers(self, sheet: Sheet, questions: Sequence[str]) -> list[Answer]:
        if not (cells := len(sheet.table.rows) * len(sheet.table.columns)):
            return [Answer()] * len(questions)
        answers, batches = [], list(batched(questions, max(1, _CELLS_AT_ONCE // cells)))
        for batch, scores in zip(batches, self._network.predict(sheet, batches), strict=True):
            for at, question in enumerate(batch):
                program, chance = best_program(question, sheet, scores, at)
                answers.append(replace(execute(sheet, program), confidence=chance))
        return answers
