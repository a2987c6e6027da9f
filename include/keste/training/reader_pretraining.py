"""What the reader can learn from tables alone: masked words, and the cells that synthetic SQL selects."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from keste.ask.reader.network import ReaderNetwork
from keste.extraction.encoder import Window
from keste.extraction.tables.sheet import Sheet
from keste.training.loop import Objective
from keste.types.question import Program, Question

_MASKED, _WINDOW = 0.15, 96


class MaskedLoss(Objective):
    """A masked token is told from the others of its batch. The whole vocabulary would cost more than the encoder."""

    def __init__(self, network: ReaderNetwork) -> None:
        super().__init__()
        self.encoder = network.encoder
        self._mask = next(filter(None, map(network.tokenizer.token_to_id, ("[MASK]", "<mask>"))))
        self.transform = nn.Sequential(nn.Linear(network.size, network.size), nn.GELU(), nn.LayerNorm(network.size))

    def loss(self, examples: Sequence[Window]) -> Tensor:
        hidden = [torch.randperm(len(window)) <= _MASKED * len(window) for window in examples]
        masked = [
            tuple(torch.tensor(w).masked_fill(own, self._mask).tolist())
            for w, own in zip(examples, hidden, strict=True)
        ]
        states, is_hidden = torch.cat(self.encoder(masked)), torch.cat(hidden)
        tokens, right = torch.tensor([token for window in examples for token in window]).unique(return_inverse=True)
        words = self.encoder.backbone.get_parameter("embeddings.word_embeddings.weight")[tokens]
        return functional.cross_entropy(self.transform(states[is_hidden]) @ words.T, right[is_hidden].to(states.device))


def table_window(network: ReaderNetwork, sheet: Sheet) -> Window:
    """The start of the table, written out as TAPEX writes one."""
    rows = (f"row {number}: {' | '.join(row)}" for number, row in enumerate(sheet.table.rows[:20], 1))
    text = "; ".join([sheet.table.title or "", f"col: {' | '.join(sheet.table.columns)}", *rows])
    return tuple(network.tokenizer.encode(text, add_special_tokens=False).ids[:_WINDOW])


def sql_questions(sheet: Sheet, dice: random.Random, count: int) -> list[Question]:
    """Each selects exactly one cell."""
    queries = list(_queries(sheet))
    return [
        Question(query, query, sheet.table, sheet[cell], program=Program("cell", (cell,)))
        for query, cell in dice.sample(queries, min(count, len(queries)))
    ]


def _queries(sheet: Sheet) -> Iterator[tuple[str, tuple[int, int]]]:
    names, cells = sheet.table.columns, [cell for cell in sheet if cell[0] < 30]
    repeats = Counter((column, sheet[row, column]) for row, column in sheet)
    for key in (cell for cell in cells if repeats[cell[1], sheet[cell]] == 1):
        conditions = [f"where {names[key[1]]} = {sheet[key]}"]
        if own := sheet.quantities.get(key):
            others = [each.size for cell, each in sheet.quantities.items() if cell[1] == key[1] and cell != key]
            ends = (("desc", own.size > max(others)), ("asc", own.size < min(others))) if others else ()
            conditions += [f"order by {names[key[1]]} {order} limit 1" for order, is_end in ends if is_end]
        for cell in (cell for cell in cells if cell[0] == key[0] and cell != key):
            yield from ((f"select {names[cell[1]]} {condition}", cell) for condition in conditions)
