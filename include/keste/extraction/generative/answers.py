"""Read one of the model's answers as tables, or say why it cannot be read."""

import re
from collections import Counter
from collections.abc import Iterable

from keste.extraction.generative.backends import Completion
from keste.extraction.generative.schema import Schema, folded
from keste.extraction.tables.markdown import MarkdownTable, parse_rows, parse_tables
from keste.types.table import EMPTY_CELL, FailureKind, Regime, Table

_THOUGHT = re.compile(r"\A.*</think>", re.DOTALL)
_REPEATED_END = re.compile(r"(.{1,120}?)\1{5}", re.DOTALL)  # Matched against the reversed text.
_MOST_REPEATS = 3


def read_answer(completion: Completion, schema: Schema, regime: Regime) -> list[Table] | FailureKind:
    """No table means that the model said there are no facts."""
    text = _THOUGHT.sub("", completion.text)
    rows = parse_rows(text)
    if completion.is_cut:
        return "looping" if _REPEATED_END.match(text[::-1]) or _has_repeats(rows) else "truncated"
    if regime == "dynamic" and _has_repeats(row for table in parse_tables(text) for row in table.rows):
        return "looping"
    if regime == "static" and _has_repeats(rows):
        return "looping"
    if not rows:
        return [] if folded(text).strip(' .«»"`*').endswith(folded(schema.prompts.nothing)) else "unparsable"
    found = parse_tables(text) or ([MarkdownTable(schema.headers, tuple(rows))] if regime == "static" else [])
    if not found or any(len(row) != len(table.columns) for table in found for row in table.rows):
        return "unparsable"
    tables = [Table(regime, table.title, table.columns, table.rows) for table in found]
    if regime == "static":
        placed = [in_schema_order(table, schema) for table in tables]
        if None in placed:
            return "unparsable"
        tables = list(filter(None, placed))
    return [table for table in tables if table.rows]


def in_schema_order(table: Table, schema: Schema) -> Table | None:
    """A static table under the schema's own headers. None if it has a column that the schema lacks."""
    places = [schema.place_of(header) for header in table.columns]
    if None in places or len(set(places)) < len(places):
        return None
    rows = (dict(zip(places, row, strict=False)) for row in table.rows)
    cells = (tuple(row.get(at) or EMPTY_CELL for at in range(len(schema.columns))) for row in rows)
    return Table("static", None, schema.headers, tuple(row for row in cells if row != schema.headers))


def _has_repeats(rows: Iterable[tuple[str, ...]]) -> bool:
    return max(Counter(rows).values(), default=0) > _MOST_REPEATS
