"""Make a multilingual dataset of questions: by translating only them, or their tables too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from keste.ask.programs import execute
from keste.ask.search import find_program
from keste.extraction.generative.backends.cached import CachedBackend
from keste.extraction.generative.translation import translate_tables, translate_texts
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import LANGUAGE_NAMES, LANGUAGES, Language, language_of
from keste.types.article import Refusal
from keste.types.question import Question
from keste.types.table import Table


@dataclass(frozen=True)
class Translated:
    """`back` is the question in its first language again, for a reviewer to set beside the `original`."""

    question: Question
    original: str
    back: str | None


def translate_questions(
    backend: CachedBackend, questions: Sequence[Question], language: Language, *, with_tables: bool
) -> Iterator[Translated | Refusal]:
    for first in (each for each in LANGUAGES if each != language):
        own = [each for each in questions if language_of(each.question, each.lang) == first]
        texts = translate_texts(backend, [each.question for each in own], language)
        backs = iter(translate_texts(backend, list(filter(None, texts)), first))
        sheets = [(each.table, Sheet(each.table).language) for each in own]
        tables = translate_tables(backend, sheets, language) if with_tables else [each.table for each in own]
        for question, text, table in zip(own, texts, tables, strict=True):
            back = next(backs) if text else None
            if text and table and (moved := _on_table(question, table)):
                moved = replace(moved, id=f"{question.id}-{language}", group=question.group or question.id)
                yield Translated(replace(moved, question=text, lang=language), question.question, back)
            else:
                cause = (
                    "changed a number"
                    if not text
                    else "lost the answer"
                    if table
                    else "changed the table's shape or figures"
                )
                yield Refusal(question.id, f"its translation into {LANGUAGE_NAMES[language]} {cause}", kind="question")


def _on_table(question: Question, table: Table) -> Question | None:
    """An answer in words is whatever its cells say now."""
    if table == question.table or question.answer is None:
        return replace(question, table=table)
    program = question.program or find_program(question, Sheet(question.table))
    return replace(question, table=table, answer=execute(Sheet(table), program).answer) if program else None
