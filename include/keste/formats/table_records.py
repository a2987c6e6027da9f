"""Read records that each hold a table: questions on it, or descriptions of it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from keste.ask import check_question
from keste.errors import InputError
from keste.formats.articles import record_id
from keste.formats.labels import validated
from keste.formats.records import Record, read_records
from keste.formats.tables import table_of
from keste.types.article import Refusal
from keste.types.description import Described
from keste.types.question import HEADER, Question
from keste.types.table import Table

_Item = TypeVar("_Item")
_QUESTION, _DESCRIBED = TypeAdapter(Question), TypeAdapter(Described)


def read_questions(path: str | Path) -> Iterator[Question | Refusal]:
    return _read(path, _question)


def read_described(path: str | Path) -> Iterator[Described | Refusal]:
    return _read(path, _described)


def kind_of_labels(path: str | Path) -> str | None:
    """`questions` or `descriptions`, where a file holds those and no articles."""
    try:
        first = next((each.fields for each in read_records(path, ("question", "references")) if not each.fault), {})
    except InputError:
        return None
    return "questions" if "question" in first else "descriptions" if "references" in first else None


def _read(path: str | Path, convert: Callable[[Record, Table], _Item]) -> Iterator[_Item | Refusal]:
    for record in read_records(path, ("table",)):
        name = record_id(record) or Path(record.where).name
        try:
            if record.fault:
                raise InputError(record.fault)
            given = {field: value for field, value in record.fields.items() if value not in (None, "")}
            given |= {field: str(given[field]).lower() for field in ("lang", "type", "group") if field in given}
            yield convert(Record(record.where, given | {"id": name}), table_of(given.get("table")))
        except InputError as error:
            yield Refusal(name, str(error).removeprefix(f"{record.where}: "), record.where, "record")


def _question(record: Record, table: Table) -> Question:
    texts = {name: str(record.fields[name]) for name in ("question", "answer") if name in record.fields}
    check_question(texts.get("question", ""))
    question = validated(_QUESTION, record.fields | texts | {"table": table}, record)
    if program := question.program:
        columns = range(len(table.columns))
        is_inside = all(row in range(len(table.rows)) and column in columns for row, column in program.cells)
        if not is_inside or program.column not in (None, HEADER, *columns):
            raise InputError("its `program` names a cell that the table does not have")
        if program.rank < 1:
            raise InputError("the `rank` of its `program` is below 1")
    return question


def _described(record: Record, table: Table) -> Described:
    references = record.fields.get("references", ())
    listed = [references] if isinstance(references, str) else references
    return validated(_DESCRIBED, record.fields | {"table": table, "references": listed}, record)
