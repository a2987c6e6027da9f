"""What the store holds, in counts."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, desc, func, select

from keste.store.articles import from_source
from keste.store.schema import articles, drafts, facts, pages, signatures


@dataclass(frozen=True)
class SourceCounts:
    source: str | None
    articles: int
    stories: int  # Near-duplicates count as one.
    tabulated: int
    quarantined: int
    facts: int


@dataclass(frozen=True)
class Stopped:
    """An article that could not be fetched, or that a quality gate stopped."""

    id: str
    url: str | None
    reason: str
    at: datetime


def count_by_source(connection: Connection) -> list[SourceCounts]:
    by_source = select(facts.c.source, func.count()).group_by(facts.c.source)
    fact_counts = dict(connection.execute(by_source).all())
    stories = func.count(signatures.c.group.distinct())
    counts = (func.count(), stories, func.count(articles.c.extraction), func.count(articles.c.quarantine))
    query = select(articles.c.source, *counts).outerjoin(signatures).group_by(articles.c.source)
    return [
        SourceCounts(*row, facts=fact_counts.get(row.source, 0))
        for row in connection.execute(query.order_by(articles.c.source))
    ]


def stopped_articles(connection: Connection, limit: int) -> list[Stopped]:
    """The latest first."""
    stored = select(articles.c.id, articles.c.url, articles.c.quarantine, articles.c.stored_at.label("at"))
    held = select(articles.c.id, articles.c.url, drafts.c.reason, articles.c.stored_at).join(drafts)
    crawled = select(pages.c.id, pages.c.url, pages.c.state + ": " + pages.c.reason, pages.c.changed_at)
    both = stored.where(articles.c.quarantine.is_not(None)).union_all(
        held.where(drafts.c.reason.is_not(None)), crawled.where(pages.c.state.in_(("quarantined", "failed")))
    )
    return [Stopped(*row) for row in connection.execute(both.order_by(desc("at")).limit(limit))]


def latest_with_facts(connection: Connection, source: str | None, limit: int) -> list[str]:
    has_facts = select(facts.c.article_key).where(facts.c.article_key == articles.c.key).exists()
    query = select(articles.c.key).where(from_source(connection, articles.c.source, source), has_facts)
    order = (articles.c.stored_at.desc(), articles.c.published.desc().nulls_last(), articles.c.key)
    return list(connection.scalars(query.order_by(*order).limit(limit)))
