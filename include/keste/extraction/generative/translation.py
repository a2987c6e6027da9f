"""Translate short texts and whole tables with a language model, and keep only what left its figures alone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from keste.extraction.generative.backends import Request
from keste.extraction.generative.backends.cached import CachedBackend
from keste.extraction.tables.markdown import loose_tables, titled_markdown
from keste.kazakh.language import LANGUAGE_NAMES, Language
from keste.types.table import Table

_TEXT = "Translate the user's text into {}. Keep its numbers as they are, do not answer it, and write nothing else."
_TABLE = (
    "Translate the words of the user's Markdown table, and of its heading, into {}. Keep every row, column, number and"
    " date as it is and where it is. Write nothing else."
)


def translate_texts(backend: CachedBackend, texts: Sequence[str], language: Language) -> list[str | None]:
    """None for one that came back cut off or with other numbers."""
    pairs = zip(texts, _translated(backend, _TEXT, texts, language), strict=True)
    return [new if new and sorted(_digits(new)) == sorted(_digits(old)) else None for old, new in pairs]


def translate_tables(
    backend: CachedBackend, tables: Sequence[tuple[Table, Language]], language: Language
) -> list[Table | None]:
    """By way of English, as in the paper. None for one that lost its shape, or changed or moved a number or a date."""
    found: list[Table | None] = [table for table, _ in tables]
    steps: tuple[Language, ...] = ("en",) if language == "en" else ("en", language)
    for step in steps:
        due = {at: table for at, table in enumerate(found) if table and tables[at][1] not in (step, language)}
        said = _translated(backend, _TABLE, list(map(titled_markdown, due.values())), step)
        for (at, table), markdown in zip(due.items(), said, strict=True):
            found[at] = _if_faithful(table, markdown or "")
    return found


def _translated(backend: CachedBackend, task: str, texts: Sequence[str], language: Language) -> list[str | None]:
    rules = task.format(LANGUAGE_NAMES[language])
    requests = [Request((("system", rules), ("user", text)), max_tokens=64 + len(text)) for text in texts]
    return [None if own[0].is_cut else own[0].text.strip() for own in backend.answer(requests)]


def _if_faithful(table: Table, markdown: str) -> Table | None:
    def numbers(each: Table) -> list[list[list[str]]]:
        return [list(map(_digits, row)) for row in ([each.title or ""], each.columns, *each.rows)]

    for new in loose_tables(markdown)[:1]:
        translated = replace(table, title=table.title and new.title, columns=new.columns, rows=new.rows)
        if numbers(translated) == numbers(table):
            return translated
    return None


def _digits(text: str) -> list[str]:
    """A decimal mark or a separator of thousands may change with the language."""
    return re.findall(r"\d+", text)
