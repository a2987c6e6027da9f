"""Read published results back out of the store."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from keste.extraction.tables.markdown import table_lines
from keste.formats.extractions import Extracted, write_lines
from keste.formats.jsonl import read_extraction, to_json
from keste.formats.spreadsheets import csv_lines, fact_rows, write_xlsx
from keste.store.articles import StoredArticle
from keste.store.facts import FactFilter, StoredFact, find_facts
from keste.store.store import Store
from keste.types.table import EMPTY_CELL, Extraction

_READABLE = ("article_id", "published", "sector", "subject", "event", "value", "period", "scope")


def stored_facts(store: Store, wanted: FactFilter, limit: int | None = None) -> Iterator[StoredFact]:
    with store.database.reading() as connection:
        yield from find_facts(connection, wanted, limit)


def with_tables(store: Store, stored: StoredArticle) -> Extracted:
    """An article that has not been tabulated yet comes with no facts."""
    key = stored.extraction
    return Extracted(stored.article, read_extraction(store.objects.get(key)) if key else Extraction(stored.article.id))


def _markdown(facts: Iterable[StoredFact], out: BinaryIO) -> None:
    rows = ([str(getattr(fact.record, name) or EMPTY_CELL) for name in _READABLE] for fact in facts)
    write_lines(table_lines(_READABLE, rows), out)


def _jsonl(facts: Iterable[StoredFact], out: BinaryIO) -> None:
    write_lines((to_json(fact.as_line()) for fact in facts), out)


def _csv(facts: Iterable[StoredFact], out: BinaryIO) -> None:
    out.writelines(csv_lines(fact_rows(fact.record for fact in facts)))


def _xlsx(facts: Iterable[StoredFact], out: BinaryIO) -> None:
    write_xlsx({"facts": fact_rows(fact.record for fact in facts)}, out)


EXPORTERS: dict[str, Callable[[Iterable[StoredFact], BinaryIO], None]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "xlsx": _xlsx,
    "markdown": _markdown,
}
