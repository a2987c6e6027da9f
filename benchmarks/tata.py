"""TaTA's tables, and the development ones, as Keste's."""

import json
import re

from benchmarks import shared_records
from keste.formats.tables import table_of
from keste.types.description import Described


def tata(split, language):
    records = (each for each in shared_records(f"tata/{split}.jsonl") if f"-{language}-" in each["example_id"])
    return [_described(record, language) for record in records]


def _described(record, language):
    """A table whose first row has figures has no header."""
    rows = json.loads(record["table_data"])
    rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    has_header = not str(rows[0][0]).strip() or all(
        isinstance(cell, str) and not re.fullmatch(r"[<\d.,%]+", cell) for cell in rows[0][1:]
    )
    columns, body = (rows[0], rows[1:]) if has_header else ([""] * len(rows[0]), rows)
    table = table_of({"title": record["title"], "unit": record["unit_of_measure"], "columns": columns, "rows": body})
    return Described(record["example_id"], table, tuple(record["table_text"]), language)


def development():
    records = shared_records("news/tables-dev.jsonl")
    return [
        Described(f"{r['id']}-{at}", table_of(table), lang="kk")
        for r in records
        for at, table in enumerate(r["tables"])
    ]
