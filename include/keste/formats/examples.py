"""Read benchmarks and predictions. Either may hold facts, tables as Keste prints them, or a Markdown `table`."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from keste.errors import InputError
from keste.extraction.generative.answers import in_schema_order
from keste.extraction.generative.schema import NEWS, Schema, folded
from keste.extraction.tables.markdown import parse_tables
from keste.formats.articles import read_with_records, record_id, to_article
from keste.formats.labels import to_labelled, validated
from keste.formats.records import Record, read_records
from keste.types.article import Article, Refusal
from keste.types.example import Example, Prediction
from keste.types.table import EMPTY_CELL, Table

_PREDICTION = TypeAdapter(Prediction)
_TABLES = TypeAdapter(tuple[Table, ...])


def read_examples(path: str | Path, schema: Schema = NEWS) -> list[Example]:
    """All or nothing: a score made from part of a file would mislead."""
    examples = []
    for _, example in read_each_example(path, schema):
        if isinstance(example, Refusal):
            raise InputError(str(example))
        examples.append(example)
    return joined_examples(path, examples)


def read_each_example(path: str | Path, schema: Schema) -> Iterator[tuple[Record, Example | Refusal]]:
    for record, article in read_with_records([path], any_language=not schema.is_kazakh):
        row = {str(header): cell for header, cell in record.cells if schema.place_of(str(header)) is not None}
        if row and not schema.has_papers_columns and "table" not in record.fields:
            # A spreadsheet with the schema's own columns. One of them may be called `Date` or `Тақырып`.
            record = record.without({header.strip().lower() for header in row})
            record.fields["table"] = row
            article = to_article(record, any_language=not schema.is_kazakh)
        try:
            yield record, article if isinstance(article, Refusal) else _example(record, article, schema)
        except InputError as error:
            yield record, Refusal("", str(error))


def joined_examples(path: str | Path, examples: Iterable[Example]) -> list[Example]:
    """One text in two records, one for each regime, is one example."""
    joined: list[Example] = []
    places: dict[str, int] = {}
    for example in examples:
        earlier = joined[at] if (at := places.get(example.article.text)) is not None else None
        regimes = [{table.regime for table in each.tables or ()} for each in (example, earlier) if each]
        if earlier and example.tables is None and earlier == example:
            continue
        if at is not None and earlier and all(regimes) and regimes[0].isdisjoint(regimes[1]):
            joined[at] = replace(earlier, tables=(*(earlier.tables or ()), *(example.tables or ())))
        else:
            places[example.article.text] = len(joined)
            joined.append(example)
    _check_ids(path, (example.article.id for example in joined))
    return joined


def read_predictions(path: str | Path) -> list[Prediction]:
    """A `table` that cannot be parsed is no error: it is the system's answer, and scores nothing."""
    predictions = []
    for record in read_records(path, ("table", "tables", "facts")):
        if record.fault or not {"facts", "table", "tables"} & record.fields.keys():
            raise InputError(f"{record.where}: {record.fault or 'there is no `facts`, `tables` or `table`'}")
        fields = {"id": record_id(record) or "", "facts": record.fields.get("facts"), "tables": _tables(record)}
        predictions.append(validated(_PREDICTION, fields, record))
    _check_ids(path, filter(None, (prediction.id for prediction in predictions)))
    return predictions


def _example(record: Record, article: Article, schema: Schema) -> Example:
    fields = record.fields | {name: _json_cell(record, name) for name in ("facts", "unscored") if name in record.fields}
    record = Record(record.where, fields)
    if ".csv" in record.where:  # Keste puts an apostrophe before a text that looks like a formula.
        article = replace(article, text=re.sub(r"^'(?=\s*[=+\-@])", "", article.text))
    if fields.get("facts") is not None or not {"table", "tables"} & fields.keys():
        if not schema.has_papers_columns:
            raise InputError(f"{record.where}: a schema with its own columns needs a `table`")
        return Example(to_labelled(record, article))
    tables, written = _tables(record, schema), folded(str(fields.get("table") or "")).lstrip("'")
    if not tables and written not in ("", EMPTY_CELL, folded(schema.prompts.nothing)):
        raise InputError(f"{record.where}: `table` holds no Markdown table")
    labelled = to_labelled(Record(record.where, {"facts": ()}), article)
    return Example(labelled, tables, is_literal=not schema.has_papers_columns)


def _json_cell(record: Record, name: str) -> object:
    """A spreadsheet holds a list as its JSON."""
    value = record.fields[name]
    try:
        return (json.loads(value) if value.strip() else None) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise InputError(f"{record.where}: `{name}` is not valid JSON") from None


def _tables(record: Record, schema: Schema = NEWS) -> tuple[Table, ...]:
    """A table that names no regime is static if it has the schema's columns, under any of their names."""
    table, regime = record.fields.get("table"), str(record.fields.get("regime") or "").strip().lower()
    if isinstance(table, dict) and "columns" not in table:  # One row, by its columns.
        table = {"columns": list(table), "rows": [[str(EMPTY_CELL if c in (None, "") else c) for c in table.values()]]}
    given: Any = record.fields.get("tables") or (
        [table] if isinstance(table, dict) else [vars(each) for each in parse_tables(str(table or ""))]
    )
    if isinstance(given, list):
        given = [{"regime": regime or "dynamic", "title": None} | t if isinstance(t, dict) else t for t in given]
    tables = []
    for each in validated(_TABLES, given, record):
        is_whole = len(each.columns) == len(schema.columns) and all(len(row) == len(each.columns) for row in each.rows)
        may_be_static = each.regime == "static" or not (regime or record.fields.get("tables"))
        placed = (
            in_schema_order(each, schema) if may_be_static and (is_whole or not schema.has_papers_columns) else None
        )
        tables.append(placed or each)
    return tuple(tables)


def _check_ids(path: str | Path, ids: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise InputError(f"{path}: the id {repeated[0]!r} stands more than once, so records cannot be paired")
