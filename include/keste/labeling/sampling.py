"""Draw articles so that every sector, time and length has its share."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from datetime import date

from keste.caching import digest

_LENGTHS = (1500, 4000)  # characters


def stratum(sector: str | None, published: date | None, length: int) -> str:
    half_year = f"{published.year}-H{1 + (published.month > 6)}" if published else "undated"
    return f"{sector or 'none'} {half_year} {('short', 'medium', 'long')[bisect(_LENGTHS, length)]}"


def in_drawing_order(strata: Mapping[str, str]) -> list[str]:
    """Keys in an order of which any first part is a proportional stratified sample."""
    members = defaultdict(list)
    for key in sorted(strata, key=digest):
        members[strata[key]].append(key)
    # Each stratum has its own random start, or the small ones would all wait until the middle.
    starts = {name: int(digest(name), 16) / 16**32 for name in members}
    turns = {key: (at + starts[name]) / len(keys) for name, keys in members.items() for at, key in enumerate(keys)}
    return sorted(turns, key=turns.__getitem__)
