"""The labels of a table's questions as tensors, and the loss of a head's scores against them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from keste.ask.reader.scores import MOST_RANK, Scores
from keste.ask.selections import SELECTIONS
from keste.training.reader_labels import Label
from keste.types.question import OPERATIONS
from keste.types.table import Table


@dataclass(frozen=True)
class Targets:
    """Masks, shaped as the `Scores` of the same names.

    Any of a question's marks is right, and where it has none nothing is learned. The `members` are judged
    among the cells `in_line`.
    """

    operations: Tensor
    selections: Tensor
    ranks: Tensor
    naming: Tensor
    lookups: Tensor
    lines: Tensor
    members: Tensor
    in_line: Tensor


def targets_of(labels: Sequence[Label], table: Table) -> Targets:
    grid = len(table.rows), len(table.columns)
    shapes = (len(OPERATIONS),), (1 + len(SELECTIONS),), (MOST_RANK,), (grid[1] + 1,), grid, (*grid, 2), grid, grid
    targets = Targets(*(torch.zeros(len(labels), *shape, dtype=torch.bool) for shape in shapes))
    for at, label in enumerate(labels):
        _mark(targets, at, label)
    return targets


def _mark(targets: Targets, at: int, label: Label) -> None:
    program = label.program
    targets.operations[at, OPERATIONS.index(program.operation)] = True
    if not program.cells:
        return
    rows, columns = zip(*program.cells, strict=True)
    if program.operation == "cell":
        targets.lookups[at, rows, columns] = True
        return
    targets.members[at, rows, columns] = True
    if len(set(columns)) == 1:
        targets.lines[at, rows, columns, 0] = targets.in_line[at, :, columns[0]] = True
    elif len(set(rows)) == 1:
        targets.lines[at, rows, columns, 1] = targets.in_line[at, rows[0]] = True
    if program.operation != "difference":
        targets.selections[at, [1 + SELECTIONS.index(each) for each in label.selections] or 0] = True
    if program.column is not None and program.rank <= MOST_RANK:
        targets.naming[at, program.column] = targets.ranks[at, program.rank - 1] = True


def answering_loss(scores: Scores, targets: Targets) -> Tensor:
    """By question."""
    choices = ("operations", "selections", "ranks", "naming", "lookups", "lines")
    device = scores.members.device
    chosen = [
        _choice_loss(getattr(scores, name).flatten(1), getattr(targets, name).to(device).flatten(1)) for name in choices
    ]
    in_line = targets.in_line.to(device)
    wrong = functional.binary_cross_entropy_with_logits(
        scores.members, targets.members.to(scores.members), reduction="none"
    )
    return torch.stack(chosen).sum(0) + (wrong * in_line).sum((1, 2)) / (in_line.sum((1, 2)) / 4).clamp(min=1)


def _choice_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    return (logits.logsumexp(-1) - logits.masked_fill(~is_right, -1e4).logsumexp(-1)) * is_right.any(-1)
