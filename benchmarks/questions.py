"""The data of the reader's benchmarks, and its scores."""

import random
import re
from collections import defaultdict
from statistics import fmean

from benchmarks import shared_file, shared_records
from keste.evaluation.answers import score_answer
from keste.extraction.tables.sheet import Sheet
from keste.formats.table_records import read_questions
from keste.formats.tables import table_of
from keste.types.question import Question


def development():
    return list(read_questions(shared_file("news/questions-dev.jsonl")))


def wiki(split, count, most_cells=None):
    """A seeded draw from WikiTableQuestions. For training it is of whole tables, which cost the same for any number."""
    tables = {each["id"]: table_of(each) for each in shared_records("wikitablequestions/tables.jsonl")}
    records, dice = shared_records(f"wikitablequestions/{split}.jsonl"), random.Random(42)
    if most_cells:
        small = [name for name, table in tables.items() if len(table.rows) * len(table.columns) <= most_cells]
        order = {name: at for at, name in enumerate(dice.sample(small, len(small)))}
        records = sorted((each for each in records if each["table"] in order), key=lambda each: order[each["table"]])
    drawn = records[:count] if most_cells else dice.sample(records, count)
    return [_question(each, tables[each["table"]]) for each in drawn]


def _question(record, table):
    answer = "; ".join(record["answers"])
    number = re.fullmatch(r"(-?[\d,]*\.?\d+)(?: [a-z]+)?", answer)
    return Question(record["id"], record["question"], table, answer, number and float(number[1].replace(",", "")), "en")


def scores(reader, questions):
    groups = defaultdict(list)
    for question, answer in zip(
        questions, reader.answer([(q.question, Sheet(q.table)) for q in questions]), strict=True
    ):
        for group in filter(None, ("all", question.lang, question.type)):
            groups[group].append(score_answer(question, answer)["em"])
    return "  ".join(f"{group} {fmean(marks):.3f}" for group, marks in groups.items())
