"""Stored articles and their versions."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, select, true, update

from keste import sample
from keste.corpus.identity import version_of
from keste.store.database import insert
from keste.store.schema import articles, drafts, earlier_versions, fact_terms, facts
from keste.types.article import Article

Outcome = Literal["new", "changed", "unchanged"]
_FIELDS = [field.name for field in fields(Article)]


@dataclass(frozen=True)
class StoredArticle:
    key: str
    version: str
    article: Article
    extraction: str | None
    quarantine: str | None
    recipe: str
    uncorrected: str | None


def save_articles(connection: Connection, batch: Mapping[str, Article]) -> Counter[Outcome]:
    """Store articles by key. A changed one keeps its earlier version, and loses the facts that were made from that."""
    from keste.store.groups import group_articles  # Its library is slow to load, and readers never need it.

    now = datetime.now(UTC)
    rows = {
        key: {name: getattr(article, name) for name in _FIELDS}
        | {
            "key": key,
            "version": version_of(article),
            "stored_at": now,
            "recipe": "",
            "extraction": None,
            "uncorrected": None,
            "quarantine": None,
        }
        for key, article in sorted(batch.items())  # One order, so that two writers cannot lock each other out.
    }
    if not rows:
        return Counter()
    added = set(
        connection.scalars(
            insert(connection, articles).on_conflict_do_nothing().returning(articles.c.key), list(rows.values())
        )
    )
    known = select(articles).where(articles.c.key.in_(rows.keys() - added)).order_by(articles.c.key).with_for_update()
    changed = [old for old in map(_stored, connection.execute(known)) if old.version != rows[old.key]["version"]]
    for old in changed:
        earlier = {"article_key": old.key, "version": old.version, "replaced_at": now}
        body = json.dumps(vars(old.article), ensure_ascii=False, default=str)
        connection.execute(
            insert(connection, earlier_versions).values(**earlier, article=body).on_conflict_do_nothing()
        )
        connection.execute(update(articles).where(articles.c.key == old.key).values(rows[old.key]))
    clear_results(connection, [old.key for old in changed])
    group_articles(connection, {key: batch[key].text for key in sorted([*added, *(old.key for old in changed)])})
    return Counter({"new": len(added), "changed": len(changed), "unchanged": len(rows) - len(added) - len(changed)})


def clear_results(connection: Connection, keys: Collection[str]) -> None:
    for table in (facts, fact_terms, drafts):
        connection.execute(delete(table).where(table.c.article_key.in_(keys)))


def load_articles(connection: Connection, keys: Collection[str]) -> list[StoredArticle]:
    """In the order of the keys, less any that have been removed."""
    found = {row.key: _stored(row) for row in connection.execute(select(articles).where(articles.c.key.in_(keys)))}
    return [found[key] for key in keys if key in found]


def articles_with_facts(connection: Connection, limit: int) -> list[StoredArticle]:
    """Keys are digests, so the first ones are a fair draw that hardly changes from night to night."""
    has_facts = exists().where(facts.c.article_key == articles.c.key)
    query = select(articles).where(from_source(connection, articles.c.source, None), has_facts)
    return list(map(_stored, connection.execute(query.order_by(articles.c.key).limit(limit))))


def named_keys(connection: Connection, name: str) -> list[str]:
    """The articles that have this key, id or address."""
    is_named = (articles.c.key == name) | (articles.c.id == name) | (articles.c.url == name)
    return list(connection.scalars(select(articles.c.key).where(is_named).order_by(articles.c.key)))


def set_quarantine(connection: Connection, stored: StoredArticle, reason: str) -> None:
    is_same = (articles.c.key == stored.key) & (articles.c.version == stored.version)
    connection.execute(update(articles).where(is_same).values(quarantine=reason))


def stored_sources(connection: Connection) -> list[str]:
    """One step through the index for each, where DISTINCT would read all of it."""
    sources = [""]
    while source := connection.scalar(select(func.min(articles.c.source)).where(articles.c.source > sources[-1])):
        sources.append(source)
    return sources[1:]


def has_sample(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(articles.c.source == sample.SOURCE))))


def has_articles(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists(select(articles.c.key)))))


def from_source(connection: Connection, column: ColumnElement[Any], source: str | None) -> ColumnElement[bool]:
    """Rows of one source or, with none named, all the user's own. The sample shows only while there are none."""
    if source:
        return column == source
    own = articles.c.source
    has_own = connection.scalar(select(exists().where(own.is_(None) | (own < sample.SOURCE) | (own > sample.SOURCE))))
    return column.is_distinct_from(sample.SOURCE) if has_own else true()


def _stored(row: Row[Any]) -> StoredArticle:
    article = Article(**{name: getattr(row, name) for name in _FIELDS})
    return StoredArticle(row.key, row.version, article, row.extraction, row.quarantine, row.recipe, row.uncorrected)
