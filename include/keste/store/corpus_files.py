"""Which days of the Parquet corpus are out of date."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, select, update

from keste.store.database import insert
from keste.store.schema import articles, corpus_files, crawls, signatures

COLUMNS = ("id", "url", "title", "published", "author", "abstract", "category", "text", "version")


@dataclass(frozen=True)
class CorpusFile:
    source: str
    day: date
    revision: int
    written: int


def mark_changed(connection: Connection, article_keys: Collection[str]) -> None:
    """Note that the days on which these articles now stand must be written again, where their source is crawled."""
    is_crawled = articles.c.source.in_(select(crawls.c.source)) & articles.c.published.is_not(None)
    days = (
        select(articles.c.source, articles.c.published).where(articles.c.key.in_(article_keys), is_crawled).distinct()
    )
    rows = [
        {"source": source, "day": day, "revision": 1, "written": 0} for source, day in sorted(connection.execute(days))
    ]
    again = {"revision": corpus_files.c.revision + 1}
    if rows:
        connection.execute(
            insert(connection, corpus_files).on_conflict_do_update(index_elements=["source", "day"], set_=again), rows
        )


def outdated_files(connection: Connection) -> list[CorpusFile]:
    query = select(corpus_files).where(corpus_files.c.revision != corpus_files.c.written)
    return [CorpusFile(*row) for row in connection.execute(query.order_by(corpus_files.c.day))]


def rows_of(connection: Connection, file: CorpusFile) -> list[dict[str, Any]]:
    query = select(*(articles.c[name] for name in COLUMNS), signatures.c.group).join(signatures)
    is_in_file = (articles.c.source == file.source) & (articles.c.published == file.day)
    return [dict(row) for row in connection.execute(query.where(is_in_file).order_by(articles.c.id)).mappings()]


def mark_written(connection: Connection, file: CorpusFile) -> None:
    connection.execute(update(corpus_files).filter_by(source=file.source, day=file.day).values(written=file.revision))
