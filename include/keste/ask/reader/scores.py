"""What a head makes of a table's questions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor

MOST_RANK = 3


@dataclass(frozen=True)
class Scores:
    """Logits by question and, from `lookups` to `states`, then by row and column.

    An operation on several cells runs along one of the `lines`: a cell's column, or else its row. The first of the
    `selections` is to take that line's `members`. `naming` is by column, and then the header. The `states` of the cells
    and the `questions` are vectors, for the paper's losses.
    """

    operations: Tensor
    selections: Tensor
    ranks: Tensor
    naming: Tensor
    lookups: Tensor
    lines: Tensor
    members: Tensor
    states: Tensor
    questions: Tensor


def mean_of(scores: Sequence[Scores]) -> Scores:
    return Scores(*(torch.stack([getattr(each, part.name) for each in scores]).mean(0) for part in fields(Scores)))
