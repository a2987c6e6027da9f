"""Answer with a trained reader."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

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

    def answer(self, asked: Sequence[tuple[str, Sheet]]) -> list[Answer]:
        return read(self._network, asked)


@torch.inference_mode()
def read(network: ReaderNetwork, asked: Sequence[tuple[str, Sheet]]) -> list[Answer]:
    """The questions on one table share its encoding."""
    places: dict[Sheet, list[int]] = {}
    for at, (_, sheet) in enumerate(asked):
        places.setdefault(sheet, []).append(at)
    answers = [Answer()] * len(asked)
    for sheet, own in places.items():
        cells = len(sheet.table.rows) * len(sheet.table.columns)
        for batch in batched(own, max(1, _CELLS_AT_ONCE // cells)) if cells else ():
            (scores,) = network([network.view(sheet, [asked[at][0] for at in batch])])
            for number, at in enumerate(batch):
                program, chance = best_program(sheet, scores, number)
                answers[at] = replace(execute(sheet, program), confidence=chance)
    return answers
