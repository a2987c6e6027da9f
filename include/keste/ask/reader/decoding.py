"""From the head's scores to the likeliest program that can be run."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit, log_softmax, logsumexp

from keste.ask.reader.head import Scores
from keste.extraction.tables.sheet import Sheet
from keste.types.question import HEADER, OPERATIONS, Operation, Program
from keste.types.table import Place

_CELLS_WEIGHT = 0.3  # of the doubt about its cells, beside that about the operation

Logits = NDArray[np.float32]


def best_program(sheet: Sheet, scores: Scores, at: int) -> tuple[Program, float]:
    """With the reader's own estimate of its chance, which is not calibrated."""
    operations, cells = log_softmax(scores.operations[at].cpu().numpy()), scores.cells[at].cpu().numpy()
    best, program = operations[0], Program("none")
    for number in np.argsort(-operations):
        operation, logits = OPERATIONS[number], cells[..., number]
        if operations[number] <= best:
            break
        choices = _lookups(sheet, logits) if operation == "cell" else _sets(sheet, operation, logits, scores, at)
        chance, chosen = max(choices, default=(-math.inf, ()))
        if (chance := operations[number] + _CELLS_WEIGHT * chance) > best:
            column = _naming(scores.naming[at].tolist(), chosen) if operation in ("largest", "smallest") else None
            best, program = chance, Program(operation, chosen, column)
    return program, round(math.exp(best), 3)


def _lookups(sheet: Sheet, logits: Logits) -> Iterator[tuple[float, tuple[Place, ...]]]:
    whole = logsumexp(logits)
    return ((logits[cell] - whole, (cell,)) for cell in sheet)


def _sets(
    sheet: Sheet, operation: Operation, logits: Logits, scores: Scores, at: int
) -> Iterator[tuple[float, tuple[Place, ...]]]:
    """A whole column is taken by code, so that no row of a long table can be overlooked."""
    is_whole = operation != "difference" and float(scores.is_whole[at]) > 0
    fewest, none_chosen = 1 if operation == "count" else 2, log_expit(-logits).sum()
    for line in _lines(sheet, operation):
        if is_whole and len({column for _, column in line}) == 1:
            chosen = [cell for cell in line if cell[0] not in sheet.totals]
        else:
            ranked = sorted(line, key=lambda cell: -logits[cell])
            chosen = ranked[:fewest] + [
                cell for cell in ranked[fewest:] if logits[cell] > 0 and operation != "difference"
            ]
            chosen = [cell for cell in chosen if operation != "sum" or cell[0] not in sheet.totals or len(chosen) == 2]
        if len(chosen) >= fewest:
            yield (none_chosen + sum(logits[cell] for cell in chosen)) / max(1, len(chosen) / 4), tuple(sorted(chosen))


def _lines(sheet: Sheet, operation: Operation) -> list[list[Place]]:
    """The cells of one column or row that can be counted or, in one measure, computed with."""
    lines = defaultdict(list)
    for cell in sheet if operation == "count" else sheet.quantities:
        measure = "" if operation == "count" else sheet.quantities[cell].measure
        if operation != "sum" or not sheet.quantities[cell].is_time:
            lines["row", cell[0], measure].append(cell)
            lines["column", cell[1], measure].append(cell)
    return list(lines.values())


def _naming(logits: list[float], cells: tuple[Place, ...]) -> int | None:
    *columns, header = logits
    if len({row for row, _ in cells}) == 1:
        return HEADER if header >= max(columns[column] for _, column in cells) else None
    return max(range(len(columns)), key=columns.__getitem__)
