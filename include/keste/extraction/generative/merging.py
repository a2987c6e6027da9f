"""Schema inference (equation 13): tables that have the same columns are one table."""

from collections.abc import Iterable
from dataclasses import replace

from keste.extraction.generative.schema import Schema, folded
from keste.kazakh.forms import stem
from keste.kazakh.terms import is_telling, keys, words_of
from keste.types.table import EMPTY_CELL, Table

_Header = tuple[str, ...]


def merged(tables: Iterable[Table], schema: Schema) -> list[Table]:
    """A table joins an earlier one on the same thing, if either has all of the other's columns.

    Headers are the same in any inflection, and the first spelling is kept.
    """
    joined: list[Table] = []
    for table in tables:
        at = next((at for at, earlier in enumerate(joined) if _fit(earlier, table)), None)
        if at is None:
            joined.append(table)
        else:
            joined[at] = _together(joined[at], table)
    if schema.single_row:
        joined = [_as_one_row(table) if table.regime == "static" else table for table in joined]
    return [replace(table, rows=tuple(dict.fromkeys(table.rows))) for table in joined]


def _headers(table: Table) -> list[_Header]:
    return [tuple(map(stem, words_of(folded(header)))) for header in table.columns]


def _fit(one: Table, other: Table) -> bool:
    these, those = set(_headers(one)), set(_headers(other))
    are_distinct = (len(these), len(those)) == (len(one.columns), len(other.columns))
    has_same_columns = one.columns == other.columns or (are_distinct and (these <= those or those <= these))
    # Under `Қала | Саны`, only the title says what is counted.
    narrower = min(one.columns, other.columns, key=len)
    headers_tell = any(sum(map(is_telling, words_of(header))) > 1 for header in narrower[1:])
    titles_agree = not (one.title and other.title) or keys(one.title) == keys(other.title)
    return has_same_columns and (titles_agree or headers_tell)


def _together(one: Table, other: Table) -> Table:
    if one.columns == other.columns:
        return replace(one, rows=one.rows + other.rows, title=one.title or other.title)
    names: dict[_Header, str] = {}
    for table in (one, other):
        for header, name in zip(_headers(table), table.columns, strict=True):
            names.setdefault(header, name)
    rows = (dict(zip(_headers(table), row, strict=True)) for table in (one, other) for row in table.rows)
    cells = tuple(tuple(row.get(header, EMPTY_CELL) for header in names) for row in rows)
    return Table(one.regime, one.title or other.title, tuple(names.values()), cells)


def _as_one_row(table: Table) -> Table:
    cells = (
        next((c for c in column if c not in ("", EMPTY_CELL)), EMPTY_CELL) for column in zip(*table.rows, strict=True)
    )
    return replace(table, rows=(tuple(cells),))
