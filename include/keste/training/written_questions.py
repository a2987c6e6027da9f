"""Keste's own model-written questions on Kazakh tables, each in three languages."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from keste.ask.programs import execute
from keste.extraction.tables.sheet import Sheet
from keste.formats.tables import table_of
from keste.kazakh.language import LANGUAGES
from keste.types.question import Program, Question

_FOLDER = Path(__file__).parent / "questions"
_TYPES = {"cell": "cell", "none": "unanswerable"}


def training_questions(most: int | None = None) -> list[Question]:
    """In a random order of tables, except that the few in their table's own words come last."""
    return list(islice(_read("training-*.jsonl"), most))


def held_out_questions() -> list[Question]:
    return list(_read("held-out.jsonl"))


def _read(pattern: str) -> Iterator[Question]:
    """A line is a table and its questions. The right answer is what a question's program gives."""
    lines = (line for path in sorted(_FOLDER.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines())
    for record in map(json.loads, lines):
        sheet = Sheet(table_of(record["table"]))
        for number, asked in enumerate(record["questions"], 1):
            cells = tuple(map(tuple, asked["cells"]))
            program = Program(asked["operation"], cells, asked.get("column"), asked.get("rank", 1))
            right, group = execute(sheet, program), f"{record['id']}-{number}"
            known = right.answer, right.number
            kind = _TYPES.get(program.operation, "reasoning")
            yield from [
                Question(f"{group}-{lang}", asked[lang], sheet.table, *known, lang, kind, group, program)
                for lang in LANGUAGES
            ]
