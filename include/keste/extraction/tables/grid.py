"""Put facts into rows and columns by their affinities. Those that rows and columns connect are one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from keste.extraction.tables.affinity import Matrix

_SAME_COLUMN, _SAME_ROW = 0.25, 0.4

_Groups = list[list[int]]


@dataclass(frozen=True)
class Grid:
    """Each fact, by its number, is in one row and one column, and no two are in the same cell."""

    rows: _Groups
    columns: _Groups


def find_grids(column: Matrix, row: Matrix) -> list[Grid]:
    """In the order of the text."""
    columns = _merged(column, _SAME_COLUMN, lambda *_: True)
    column_of = {fact: at for at, facts in enumerate(columns) for fact in facts}
    rows = _merged(row, _SAME_ROW, lambda facts: len({column_of[fact] for fact in facts}) == len(facts))
    tables = [set(facts) for facts in columns]
    for facts in rows:
        joined = [table for table in tables if not table.isdisjoint(facts)]
        tables = [table for table in tables if table not in joined] + [set[int]().union(*joined)]
    return [Grid(_within(rows, table), _within(columns, table)) for table in sorted(tables, key=min)]


def _merged(chances: Matrix, least: float, is_allowed: Callable[[list[int]], bool]) -> _Groups:
    """Average linkage."""
    groups, links = [[at] for at in range(len(chances))], chances.copy()
    np.fill_diagonal(links, -np.inf)
    while links.max() >= least:
        kept, gone = sorted(divmod(int(links.argmax()), len(links)))
        if not is_allowed(together := sorted(groups[kept] + groups[gone])):
            links[kept, gone] = links[gone, kept] = -np.inf
            continue
        mean = (links[kept] * len(groups[kept]) + links[gone] * len(groups[gone])) / len(together)
        links[kept], links[:, kept], links[gone], links[:, gone] = mean, mean, -np.inf, -np.inf
        groups[kept], groups[gone] = together, []
    return [group for group in groups if group]


def _within(groups: Sequence[list[int]], table: set[int]) -> _Groups:
    return [group for group in groups if group[0] in table]
