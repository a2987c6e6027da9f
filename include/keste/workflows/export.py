"""Read published results back out of the store."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from keste.crawl.sources import load_sources
from keste.errors import InputError
from keste.extraction.tables.markdown import table_lines
from keste.formats.extractions import Extracted, write_lines
from keste.formats.jsonl import read_extraction, to_json
from keste.formats.spreadsheets import csv_lines, fact_rows, write_xlsx
from keste.settings import Settings
from keste.store.articles import StoredArticle, load_articles
from keste.store.facts import FactFilter, StoredFact, find_facts
from keste.store.store import Store
from keste.types.table import EMPTY_CELL, Extraction
from keste.workflows.naming import keys_named

_READABLE = ("article_id", "published", "sector", "subject", "event", "value", "period", "scope")


def stored_facts(store: Store, wanted: FactFilter, limit: int | None = None) -> Iterator[StoredFact]:
    with store.database.reading() as connection:
        yield from find_facts(connection, wanted, limit)


def with_tables(store: Store, stored: StoredArticle) -> Extracted:
    """An article that has not been tabulated yet comes with no facts."""
    key = stored.extraction
    return Extracted(stored.article, read_extraction(store.objects.get(key)) if key else Extraction(stored.article.id))


def named_tables(store: Store, name: str) -> Extracted:
    """Of the one article that has this id or address."""
    sources = load_sources(Settings.from_environment().sources_file).values()
    with store.database.reading() as connection:
        found = load_articles(connection, keys_named(connection, name, sources))
    if len(found) != 1:
        raise InputError(f"{len(found)} articles are known as {name!r}: {', '.join(each.key for each in found)}")
    return with_tables(store, found[0])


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
