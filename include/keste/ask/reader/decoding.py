"""From the scores of one question to the likeliest program that can be run."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit, log_softmax

from keste.ask.reader.scores import Scores
from keste.ask.selections import SELECTIONS, select
from keste.extraction.tables.sheet import Sheet
from keste.types.question import HEADER, OPERATIONS, Operation, Program
from keste.types.table import Place

_CELLS_WEIGHT = 0.5  # of the doubt about its cells, beside that about the operation
_IN_COLUMN, _IN_ROW = 0, 1

Choice = tuple[float, tuple[Place, ...]]


def best_program(question: str, sheet: Sheet, scores: Scores, at: int) -> tuple[Program, float]:
    """With the reader's own estimate of its chance, which is not calibrated."""
    operations = log_softmax(scores.operations[at].cpu().numpy())
    best, program = operations[0], Program("none")
    for number in np.argsort(-operations):
        if operations[number] <= best:
            break
        operation = OPERATIONS[number]
        choices = _lookups(sheet, scores, at) if operation == "cell" else _sets(question, sheet, operation, scores, at)
        chance, cells = max(choices, default=(-math.inf, ()))
        if (chance := operations[number] + _CELLS_WEIGHT * chance) > best:
            best, program = chance, _program(operation, cells, scores, at)
    return program, round(math.exp(best), 3)


def _lookups(sheet: Sheet, scores: Scores, at: int) -> Iterator[Choice]:
    chances = log_softmax(scores.lookups[at].cpu().numpy())
    return ((chances[cell], (cell,)) for cell in sheet)


def _sets(question: str, sheet: Sheet, operation: Operation, scores: Scores, at: int) -> Iterator[Choice]:
    """A whole column, or what is beyond an amount, is taken by code, so that no row of a long table is overlooked."""
    lines, (by_members, *by_code) = (log_softmax(each[at].cpu().numpy()) for each in (scores.lines, scores.selections))
    members, fewest = scores.members[at].cpu().numpy(), 1 if operation == "count" else 2
    for way, line in _lines(sheet, operation):
        choices = [_members(sheet, operation, line, members, fewest)]
        if operation != "difference":
            choices = [(by_members + chance, cells) for chance, cells in choices]
        if operation != "difference" and way == _IN_COLUMN:
            choices += zip(by_code, (tuple(select(sheet, line, each, question)) for each in SELECTIONS), strict=True)
        own = np.logaddexp.reduce([lines[cell][way] for cell in line])
        yield from ((own + chance, cells) for chance, cells in choices if len(cells) >= fewest)


def _members(sheet: Sheet, operation: Operation, line: list[Place], logits: NDArray[np.float32], fewest: int) -> Choice:
    ranked = sorted(line, key=lambda cell: -logits[cell])
    chosen = {*ranked[:fewest], *(cell for cell in ranked if logits[cell] > 0 and operation != "difference")}
    if operation == "sum" and len(chosen) > 2 and len({row for row, _ in chosen}) > 1:
        chosen = {cell for cell in chosen if cell[0] not in sheet.totals}
    chance = log_expit([logits[cell] if cell in chosen else -logits[cell] for cell in line]).sum()
    return chance / max(2, len(line) / 2), tuple(sorted(chosen))


def _lines(sheet: Sheet, operation: Operation) -> Iterator[tuple[int, list[Place]]]:
    """The cells of one column or row that can be counted or, in one measure, computed with."""
    lines = defaultdict(list)
    for cell in sheet if operation == "count" else sheet.quantities:
        measure = "" if operation == "count" else sheet.quantities[cell].measure
        if operation != "sum" or not sheet.quantities[cell].is_time:
            lines[_IN_ROW, cell[0], measure].append(cell)
            lines[_IN_COLUMN, cell[1], measure].append(cell)
    return ((way, line) for (way, _, _), line in lines.items())


def _program(operation: Operation, cells: tuple[Place, ...], scores: Scores, at: int) -> Program:
    if operation not in ("largest", "smallest"):
        return Program(operation, cells)
    (*columns, header), rank = scores.naming[at].tolist(), 1 + int(scores.ranks[at].argmax())
    if len({row for row, _ in cells}) > 1:
        return Program(operation, cells, max(range(len(columns)), key=columns.__getitem__), rank)
    return Program(operation, cells, HEADER if header >= max(columns[column] for _, column in cells) else None, rank)
