"""Divide work into batches and shards."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")

MOST_SHARDS = 1024  # Airflow maps a task no more times than this.


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    """Python 3.12 has this in itertools."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def key_ranges(keys: Sequence[str], size: int, most: int) -> list[tuple[str, str]]:
    """The first and last key of each shard of sorted keys. Shards grow where there would be too many."""
    return [(shard[0], shard[-1]) for shard in batched(keys, max(size, math.ceil(len(keys) / most)))]
