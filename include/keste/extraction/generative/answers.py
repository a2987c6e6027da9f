"""Read one of the model's answers as tables, and say what could not be read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from keste.extraction.generative.backends import Completion
from keste.extraction.generative.schema import Schema, folded
from keste.extraction.tables.markdown import MarkdownTable, loose_tables
from keste.kazakh.grammar import find_figures
from keste.types.table import EMPTY_CELL, FailureKind, Regime, Table

_THOUGHT = re.compile(r"\A.*</think>", re.DOTALL)
_REPEATED_END = re.compile(r"(.{1,120}?)\1{5}", re.DOTALL)  # Matched against the reversed text.
_MOST_REPEATS = 3


@dataclass(frozen=True)
class Answer:
    """No table means that the model said there are no facts, and None that nothing could be read.

    It has both tables and a `fault` where only some rows could not.
    """

    tables: list[Table] | None
    fault: FailureKind | None = None


def read_answer(completion: Completion, schema: Schema, regime: Regime) -> Answer:
    text = _THOUGHT.sub("", completion.text)
    found = loose_tables(text)
    if any(_has_repeats(table.rows) for table in found) or (completion.is_cut and _REPEATED_END.match(text[::-1])):
        return Answer(None, "looping")
    if completion.is_cut:
        return Answer(None, "truncated")
    if not found:
        says_nothing = any(
            folded(line).lstrip('«"`*').startswith(folded(schema.prompts.nothing)) for line in text.splitlines()
        )
        return Answer([]) if says_nothing or re.fullmatch(r"[-|\s]*\|[-|\s]*", text) else Answer(None, "unparsable")
    tables, lost = [], 0
    for table in map(_under_schema, found, [schema] * len(found)) if regime == "static" else found:
        rows = tuple(row for row in table.rows if len(row) == len(table.columns))
        whole = Table(regime, table.title, table.columns, rows)
        placed = in_schema_order(whole, schema) if regime == "static" else _with_units_joined(whole, schema)
        is_stray = not table.rows and not table.has_rule
        lost += len(table.rows) - (len(rows) if placed else 0) + (is_stray and regime == "dynamic")
        tables += [placed] if placed and placed.rows else []
    return Answer(tables if tables or not lost else None, "unparsable" if lost else None)


def in_schema_order(table: Table, schema: Schema) -> Table | None:
    """A static table under the schema's own headers. None if it has a column that the schema lacks."""
    places = [schema.place_of(header) for header in table.columns]
    if None in places or len(set(places)) < len(places):
        return None
    rows = (dict(zip(places, row, strict=False)) for row in table.rows)
    cells = (tuple(row.get(at) or EMPTY_CELL for at in range(len(schema.columns))) for row in rows)
    return Table("static", None, schema.headers, tuple(row for row in cells if row != schema.headers))


def _under_schema(table: MarkdownTable, schema: Schema) -> MarkdownTable:
    """A static answer is asked for as rows alone, so its first line is a header only if it looks like one."""
    if table.has_rule or None not in map(schema.place_of, table.columns):
        return table
    return MarkdownTable(schema.headers, (table.columns, *table.rows))


def _with_units_joined(table: Table, schema: Schema) -> Table:
    """`| 25 | млн тонна |` is one figure."""
    columns = list(zip(*table.rows, strict=True)) if schema.is_kazakh else []
    at = next(
        (
            at
            for at, cells in enumerate(columns)
            if {*cells} - {EMPTY_CELL} and all(map(_is_unit, {*cells} - {EMPTY_CELL}))
        ),
        None,
    )
    if at is None:
        return table

    def joined(row: tuple[str, ...]) -> Iterator[str]:
        for cell in row[:at] + row[at + 1 :]:
            is_bare = re.fullmatch(r"[≥≤≈<>+-]? ?\d[\d ,.–-]*", cell) and not re.fullmatch(r"(?:19|20)\d\d", cell)
            yield f"{cell} {row[at]}" if is_bare and row[at] != EMPTY_CELL else cell

    rows = tuple(tuple(joined(row)) for row in table.rows)
    return replace(table, columns=table.columns[:at] + table.columns[at + 1 :], rows=rows)


def _is_unit(cell: str) -> bool:
    return any(figure.start == 0 and figure.end == len(cell) + 2 and cell for figure in find_figures(f"7 {cell}"))


def _has_repeats(rows: Iterable[tuple[str, ...]]) -> bool:
    return max(Counter(rows).values(), default=0) > _MOST_REPEATS
