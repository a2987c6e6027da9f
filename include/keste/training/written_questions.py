"""Keste's own model-written questions on Kazakh tables, each in three languages."""

import json
from pathlib import Path

from keste.ask.programs import execute
from keste.extraction.tables.sheet import Sheet
from keste.formats.tables import table_of
from keste.kazakh.language import LANGUAGES
from keste.types.question import Program, Question

_FOLDER = Path(__file__).parent / "questions"
_TYPES = {"cell": "cell", "none": "unanswerable"}


def training_questions() -> list[Question]:
    return _read("training.jsonl")


def held_out_questions() -> list[Question]:
    return _read("held-out.jsonl")


def _read(name: str) -> list[Question]:
    """A line is a table and its questions. The right answer is what a question's program gives."""
    questions = []
    for record in map(json.loads, (_FOLDER / name).read_text(encoding="utf-8").splitlines()):
        sheet = Sheet(table_of(record["table"]))
        for number, asked in enumerate(record["questions"], 1):
            program = Program(asked["operation"], tuple(map(tuple, asked["cells"])), asked.get("column"))
            right, group = execute(sheet, program), f"{record['id']}-{number}"
            known = right.answer, right.number
            kind = _TYPES.get(program.operation, "reasoning")
            questions += [
                Question(f"{group}-{lang}", asked[lang], sheet.table, *known, lang, kind, group, program)
                for lang in LANGUAGES
            ]
    return questions
