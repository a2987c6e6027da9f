"""What the store holds, in counts."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from keste.store.articles import from_source
from keste.store.schema import articles, drafts, facts


@dataclass(frozen=True)
class SourceCounts:
    source: str | None
    articles: int
    tabulated: int
    quarantined: int
    facts: int


@dataclass(frozen=True)
class Stopped:
    """An article that a quality gate stopped, before extraction or before publishing."""

    key: str
    id: str
    title: str | None
    reason: str


def count_by_source(connection: Connection) -> list[SourceCounts]:
    by_source = select(facts.c.source, func.count()).group_by(facts.c.source)
    fact_counts = dict(connection.execute(by_source).tuples().all())
    counts = (func.count(), func.count(articles.c.extraction), func.count(articles.c.quarantine))
    rows = connection.execute(
        select(articles.c.source, *counts).group_by(articles.c.source).order_by(articles.c.source)
    )
    return [
        SourceCounts(source, total, tabulated, stopped, fact_counts.get(source, 0))
        for source, total, tabulated, stopped in rows
    ]


def stopped_articles(connection: Connection, limit: int) -> list[Stopped]:
    reason = func.coalesce(articles.c.quarantine, drafts.c.reason)
    query = select(articles.c.key, articles.c.id, articles.c.title, reason).outerjoin(drafts).where(reason.is_not(None))
    return [Stopped(*row) for row in connection.execute(query.order_by(articles.c.stored_at.desc()).limit(limit))]


def latest_with_facts(connection: Connection, source: str | None, limit: int) -> list[str]:
    has_facts = select(facts.c.article_key).where(facts.c.article_key == articles.c.key).exists()
    query = select(articles.c.key).where(from_source(connection, articles.c.source, source), has_facts)
    order = (articles.c.stored_at.desc(), articles.c.published.desc().nulls_last(), articles.c.key)
    return list(connection.scalars(query.order_by(*order).limit(limit)))
