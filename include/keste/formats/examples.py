"""Read benchmarks and predictions. Either may hold facts, tables as Keste prints them, or a Markdown `table`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from keste.errors import InputError
from keste.formats.articles import read_with_records, record_id
from keste.formats.jsonl import to_json
from keste.formats.labels import to_labelled, validated
from keste.formats.markdown import parse_tables
from keste.formats.records import Record, read_records
from keste.types.example import Example, Prediction
from keste.types.table import Table

_PREDICTION = TypeAdapter(Prediction)
_TABLES = TypeAdapter(tuple[Table, ...])


def read_examples(path: str | Path) -> list[Example]:
    examples = []
    for record, article in read_with_records([path]):
        if record.fields.get("facts") is None and ("table" in record.fields or "tables" in record.fields):
            labelled = to_labelled(Record(record.where, {"facts": ()}), article)
            examples.append(Example(labelled, _tables(record)))
            if not examples[-1].tables and str(record.fields.get("table") or "").strip():
                raise InputError(f"{record.where}: `table` holds no Markdown table")
        else:
            examples.append(Example(to_labelled(record, article)))
    _check_ids(path, (example.article.id for example in examples))
    return examples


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


def example_line(example: Example) -> str:
    """The JSON that `read_examples` reads back as this example."""
    return to_json(
        vars(example.article) | ({} if example.tables is None else {"facts": None, "tables": example.tables})
    )


def _tables(record: Record) -> tuple[Table, ...]:
    regime = str(record.fields.get("regime") or "dynamic").strip().lower()
    table = record.fields.get("table")
    given: Any = record.fields.get("tables") or (
        [table] if isinstance(table, dict) else [vars(each) for each in parse_tables(str(table or ""))]
    )
    if isinstance(given, list):
        given = [{"regime": regime, "title": None} | table if isinstance(table, dict) else table for table in given]
    return validated(_TABLES, given, record)


def _check_ids(path: str | Path, ids: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise InputError(f"{path}: the id {repeated[0]!r} stands more than once, so records cannot be paired")
