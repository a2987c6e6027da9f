"""The crawl's runs, its ledger of requests, and the turns that tasks take at a host."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection, delete, func, select, update

from keste.store.database import insert
from keste.store.schema import articles, crawl_notes, crawls, hosts, requests

if TYPE_CHECKING:
    from keste.crawl.client import Request

Level = Literal["stop", "problem", "warning"]
_LONGEST_MESSAGE = 900


@dataclass(frozen=True)
class Crawl:
    run_id: str
    source: str
    started_at: datetime
    ended_at: datetime | None
    watermark: datetime | None
    gap_start: datetime | None
    gap_end: datetime | None
    stored: int


def start_crawl(connection: Connection, run_id: str, source: str) -> Crawl:
    """A task that is tried again starts afresh."""
    connection.execute(delete(crawl_notes).filter_by(run_id=run_id, source=source))
    fresh = {"started_at": datetime.now(UTC), "ended_at": None, "watermark": None, "stored": 0}
    statement = insert(connection, crawls).values(run_id=run_id, source=source, **fresh)
    connection.execute(statement.on_conflict_do_update(index_elements=["run_id", "source"], set_=fresh))
    return load_crawl(connection, run_id, source)


def load_crawl(connection: Connection, run_id: str, source: str) -> Crawl:
    return Crawl(*connection.execute(select(crawls).filter_by(run_id=run_id, source=source)).one())


def change_crawl(connection: Connection, crawl: Crawl, **values: object) -> None:
    connection.execute(update(crawls).filter_by(run_id=crawl.run_id, source=crawl.source).values(values))


def add_stored(connection: Connection, crawl: Crawl, count: int) -> None:
    change_crawl(connection, crawl, stored=crawls.c.stored + count)


def watermark_of(connection: Connection, source: str) -> datetime:
    """How far the source has been read. Until a run has read anything, it is a day before the first one started."""
    query = select(func.max(crawls.c.watermark), func.min(crawls.c.started_at)).where(crawls.c.source == source)
    read_until, first_run = connection.execute(query).one()
    watermark: datetime = read_until or first_run - timedelta(1)
    return watermark


def crawls_with_gaps(connection: Connection, source: str, since: datetime) -> list[Crawl]:
    query = select(crawls).where(crawls.c.source == source, crawls.c.gap_end >= since)
    return [Crawl(*row) for row in connection.execute(query)]


def add_note(connection: Connection, run_id: str, source: str, level: Level, message: str) -> None:
    note = {"run_id": run_id, "source": source, "level": level, "message": message[:_LONGEST_MESSAGE]}
    connection.execute(insert(connection, crawl_notes).values(note).on_conflict_do_nothing())


def notes_of(connection: Connection, run_id: str, source: str, level: Level) -> list[str]:
    query = select(crawl_notes.c.message).filter_by(run_id=run_id, source=source, level=level)
    return list(connection.scalars(query.order_by(crawl_notes.c.message)))


def save_requests(connection: Connection, run_id: str, source: str, made: Iterable["Request"]) -> None:
    if rows := [vars(request) | {"run_id": run_id, "source": source} for request in made]:
        connection.execute(requests.insert(), rows)


def book_turn(connection: Connection, host: str, not_before: float, gap: float) -> float:
    """Take the host's next free turn, `not_before` seconds from now at the earliest. Returns the seconds until it."""
    connection.execute(insert(connection, hosts).values(host=host, next_turn=0).on_conflict_do_nothing())
    free = connection.execute(select(hosts.c.next_turn).filter_by(host=host).with_for_update()).scalar_one()
    turn = max(float(free), time.time() + not_before)
    connection.execute(update(hosts).filter_by(host=host).values(next_turn=turn + gap))
    return turn - time.time()


def articles_a_day(connection: Connection, source: str, since: date) -> dict[date, int]:
    query = select(articles.c.published, func.count()).where(articles.c.source == source, articles.c.published >= since)
    return dict(connection.execute(query.group_by(articles.c.published)).all())
