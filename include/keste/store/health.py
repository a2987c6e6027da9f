"""How the crawl has been going."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Connection, func, select

from keste.store.crawls import Crawl
from keste.store.schema import articles, checks, crawl_notes, crawls, requests


@dataclass(frozen=True)
class CrawlSummary:
    crawl: Crawl
    requests: int
    retried: int
    problems: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class GateResult:
    gate: str
    rule: str
    checked: int
    failed: int


def latest_crawls(connection: Connection, source: str, limit: int) -> list[CrawlSummary]:
    latest = select(crawls).filter_by(source=source).order_by(crawls.c.started_at.desc()).limit(limit)
    found = [Crawl(*row) for row in connection.execute(latest)]
    runs = [crawl.run_id for crawl in found]
    notes: dict[tuple[str, bool], list[str]] = defaultdict(list)
    noted = select(crawl_notes).where(crawl_notes.c.source == source, crawl_notes.c.run_id.in_(runs))
    for note in connection.execute(noted.order_by(crawl_notes.c.level.desc())):
        notes[note.run_id, note.level == "warning"].append(note.message)
    counts = select(requests.c.run_id, func.count(), func.count().filter(requests.c.tries > 1))
    rows = connection.execute(
        counts.where(requests.c.source == source, requests.c.run_id.in_(runs)).group_by(requests.c.run_id)
    )
    made = {run_id: (total, retried) for run_id, total, retried in rows}
    return [
        CrawlSummary(crawl, *made.get(crawl.run_id, (0, 0)), notes[crawl.run_id, False], notes[crawl.run_id, True])
        for crawl in found
    ]


def crawled_sources(connection: Connection) -> list[str]:
    return list(connection.scalars(select(crawls.c.source).distinct().order_by(crawls.c.source)))


def newest_article(connection: Connection, source: str) -> date | None:
    day: date | None = connection.scalar(select(func.max(articles.c.published)).where(articles.c.source == source))
    return day


def gate_results(connection: Connection, since: datetime) -> list[GateResult]:
    sums = select(checks.c.gate, checks.c.rule, func.sum(checks.c.checked), func.sum(checks.c.failed))
    query = (
        sums.where(checks.c.checked_at >= since)
        .group_by(checks.c.gate, checks.c.rule)
        .order_by(checks.c.gate, checks.c.rule)
    )
    return [GateResult(*row) for row in connection.execute(query)]
