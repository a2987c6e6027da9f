"""Check the tables in a user's file against their texts."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from keste.errors import InputError
from keste.extraction.tables.markdown import parse_tables
from keste.extraction.verification.tables import CellCheck, verify_table
from keste.formats.articles import read_with_records
from keste.formats.verdicts import Verified
from keste.types.article import Article, Refusal

MOST_CELLS = 50_000
LONGEST_CELL = 2_000


def verify_files(paths: Iterable[str | Path]) -> Iterator[Verified | Refusal]:
    for record, article in read_with_records(paths):
        if isinstance(article, Refusal):
            yield article
            continue
        try:
            yield Verified(article, verify_markdown(article, str(record.fields.get("table") or "")))
        except InputError as error:
            yield Refusal(article.id, str(error), record.where)


def verify_markdown(article: Article, markdown: str) -> list[CellCheck]:
    """Where there are several tables, their rows are numbered on from one to the next."""
    tables = parse_tables(markdown)
    if not tables:
        raise InputError("`table` holds no Markdown table: it needs a header, and a line of dashes under it")
    if fault := size_fault([(table.columns, *table.rows) for table in tables]):
        raise InputError(fault)
    return verify_table(article, [(table.columns, row) for table in tables for row in table.rows])


def size_fault(tables: Iterable[Iterable[Sequence[str]]]) -> str | None:
    cells = [cell for rows in tables for row in rows for cell in row]
    if len(cells) > MOST_CELLS or max(map(len, cells), default=0) > LONGEST_CELL:
        return f"the table is over the limit of {MOST_CELLS:,} cells, or of {LONGEST_CELL:,} characters in one"
    return None
