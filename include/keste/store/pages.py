"""The crawl's pages.

A page is `pending`, then `fetched`, `parsed`, and at last `stored` or `quarantined`. It may instead have `failed`,
or be `disallowed` by robots.txt. A `listed` one has no date and waits for a backfill. A `removed` one is never
fetched again.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from keste.corpus.identity import key_at_source
from keste.crawl.routes.entries import Entry
from keste.store.database import insert
from keste.store.schema import pages

State = Literal["listed", "pending", "fetched", "parsed", "stored", "quarantined", "failed", "disallowed", "removed"]
MOST_NIGHTS = 7
_RETRIED = ("failed", "quarantined", "disallowed")


@dataclass(frozen=True)
class StoredPage:
    key: str
    id: str
    url: str
    state: State
    nights: int
    listed_published: datetime | None
    listed_modified: datetime | None
    etag: str | None
    last_modified: str | None
    charset: str | None
    final_url: str | None
    raw: str | None
    parser: str | None
    parsed_with: str | None
    parsed: str | None


class Outcome(NamedTuple):
    state: State
    reason: str | None
    parser: str | None


def known_pages(connection: Connection, source: str, entries: Collection[Entry]) -> dict[str, StoredPage]:
    """By id."""
    return {page.id: page for page in load_pages(connection, [key_at_source(source, entry.id) for entry in entries])}


def load_pages(connection: Connection, keys: Collection[str]) -> list[StoredPage]:
    columns = (pages.c[field.name] for field in fields(StoredPage))
    return [
        StoredPage(*row)
        for row in connection.execute(select(*columns).where(pages.c.key.in_(keys)).order_by(pages.c.key))
    ]


def save_entries(connection: Connection, source: str, entries: Collection[Entry], state: State) -> None:
    now = datetime.now(UTC)
    shared = {"source": source, "state": state, "nights": 0, "queued_at": now, "changed_at": now}
    rows = [
        shared
        | {
            "key": key_at_source(source, e.id),
            "id": e.id,
            "url": e.url,
            "listed_published": e.published,
            "listed_modified": e.modified,
        }
        for e in entries
    ]
    statement = insert(connection, pages)
    renewed = {
        name: statement.excluded[name]
        for name in ("url", "state", "nights", "listed_modified", "queued_at", "changed_at")
    }
    if rows:
        connection.execute(
            statement.on_conflict_do_update(index_elements=["key"], set_=renewed, where=pages.c.state != "removed"),
            rows,
        )


def retry_failures(connection: Connection, source: str, before: datetime) -> None:
    """Queue again what went wrong in an earlier run, for up to a week of nights."""
    is_due = pages.c.state.in_(_RETRIED) & (pages.c.nights < MOST_NIGHTS) & (pages.c.changed_at < before)
    connection.execute(update(pages).where(pages.c.source == source, is_due).values(state="pending"))


def change_pages(connection: Connection, changes: Mapping[str, Mapping[str, object]]) -> None:
    """Set columns of pages, by key. A page that has been removed meanwhile stays so."""
    statement = update(pages).where(pages.c.key == bindparam("page"), pages.c.state != "removed")
    alike: dict[tuple[str, ...], list[dict[str, object]]] = {}
    for key, values in changes.items():
        alike.setdefault(tuple(values), []).append({"page": key, "changed_at": datetime.now(UTC), **values})
    for rows in alike.values():
        connection.execute(statement, rows)


def keys_in(connection: Connection, source: str, state: State, between: Sequence[str] | None = None) -> list[str]:
    return _keys(connection, source, pages.c.state == state, between)


def keys_to_parse(connection: Connection, source: str, parser: str, between: Sequence[str] | None = None) -> list[str]:
    """Pages just fetched, and those that an earlier parser read."""
    is_outdated = pages.c.state.in_(("parsed", "stored", "quarantined")) & (pages.c.parsed_with != parser)
    is_outdated &= pages.c.raw.is_not(None)
    return _keys(connection, source, (pages.c.state == "fetched") | is_outdated, between)


def overtaken_pages(connection: Connection, keys: Collection[str]) -> set[str]:
    """Those of the pages whose article has been fetched since, under another address."""
    other = pages.alias()
    is_later = (other.c.article_key == pages.c.article_key) & (other.c.fetched_at > pages.c.fetched_at)
    later = select(other.c.key).where(is_later, other.c.state.in_(("parsed", "stored")))
    return set(connection.scalars(select(pages.c.key).where(pages.c.key.in_(keys), later.exists())))


def count_outcomes(
    connection: Connection, source: str, *, since: datetime | None = None, last: int | None = None
) -> Counter[Outcome]:
    """How the pages ended that were queued `since` a moment, or the `last` so many."""
    query = select(pages.c.state, pages.c.reason, pages.c.parser).where(
        pages.c.source == source, pages.c.state.not_in(("listed", "removed"))
    )
    chosen = (
        (query.where(pages.c.queued_at >= since) if since else query)
        .order_by(pages.c.queued_at.desc())
        .limit(last)
        .subquery()
    )
    return Counter(
        {
            Outcome(*outcome): count
            for *outcome, count in connection.execute(select(chosen, func.count()).group_by(*chosen.c))
        }
    )


def _keys(
    connection: Connection, source: str, condition: ColumnElement[bool], between: Sequence[str] | None
) -> list[str]:
    query = select(pages.c.key).where(pages.c.source == source, condition)
    return list(
        connection.scalars(
            (query.where(pages.c.key.between(between[0], between[1])) if between else query).order_by(pages.c.key)
        )
    )
