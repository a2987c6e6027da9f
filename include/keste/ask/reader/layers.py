"""Small parts that the pieces of the head share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SLOW, FAST = 0.1, 4.0


class Paced(nn.Linear):
    """It learns at `pace` times the rate. At the full rate, one that reads word vectors learns by heart."""

    def __init__(self, inputs: int, outputs: int, pace: float) -> None:
        super().__init__(inputs, outputs)
        self.pace = pace
        self.weight.data /= pace

    def forward(self, values: Tensor) -> Tensor:
        return functional.linear(values, self.weight * self.pace, self.bias)


class ChannelDropout(nn.Dropout):
    """One mask for all rows. On a CPU, drawing one for each would take longer than the layers do."""

    def forward(self, values: Tensor) -> Tensor:
        return values * super().forward(values.new_ones(values.shape[-1])) if self.training else values


def sums(values: Tensor, owners: Tensor, dimension: int = 0) -> Tensor:
    """Of the entries along a dimension that have one owner. The `owners` are in order."""
    return _zeros(values, owners, dimension).index_add(dimension, owners, values)


def maxima(values: Tensor, owners: Tensor, dimension: int = 0) -> Tensor:
    """As `sums`, of values that are not negative."""
    places = owners.view(-1, *[1] * (values.dim() - dimension - 1)).expand_as(values)
    return _zeros(values, owners, dimension).scatter_reduce(dimension, places, values, "amax")


def means(values: Tensor, weights: Tensor, owners: Tensor, dimension: int = 0) -> Tensor:
    return sums(values * weights, owners, dimension) / (sums(weights, owners) + torch.finfo(weights.dtype).eps)


def _zeros(values: Tensor, owners: Tensor, dimension: int) -> Tensor:
    return values.new_zeros(*values.shape[:dimension], int(owners[-1]) + 1, *values.shape[dimension + 1 :])
