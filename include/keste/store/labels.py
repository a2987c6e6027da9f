"""Batches of labels on their way through T3, and the split that each article is in."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal

from sqlalchemy import Connection, func, select, update

from keste.store.articles import StoredArticle, from_source
from keste.store.database import insert
from keste.store.removal import note_objects
from keste.store.schema import articles, batches, facts, labels, ratings, signatures, splits

Step = Literal["tuples", "groups", "tables"]


@dataclass(frozen=True)
class Batch:
    """`teachers` are engines' names, each with what it was: its model and its rules."""

    id: str
    made_at: datetime
    teachers: dict[str, str]
    dataset: str | None = None


@dataclass(frozen=True)
class Label:
    """Each step's column is the key of its object. `position` is the order of sampling: the most wanted first."""

    batch: str
    article_key: str
    version: str
    position: int
    stratum: str
    tuples: str | None = None
    groups: str | None = None
    tables: str | None = None
    facts: int = 0
    disputes: int = 0
    fault: str | None = None
    is_audited: bool = False


@dataclass(frozen=True)
class Candidate:
    key: str
    version: str
    group: str
    sector: str | None
    published: date | None
    length: int


def candidates(connection: Connection, source: str | None, since: date | None, until: date | None) -> list[Candidate]:
    """An article's sector is that of most of its facts or, with none, its category."""
    counted = select(facts.c.article_key, facts.c.sector).group_by(facts.c.article_key, facts.c.sector)
    sectors = dict(connection.execute(counted.order_by(func.count(), facts.c.sector)).all())
    details = (articles.c.category, articles.c.published, func.length(articles.c.text))
    columns = (articles.c.key, articles.c.version, signatures.c.group, *details)
    conditions = [from_source(connection, articles.c.source, source), articles.c.quarantine.is_(None)]
    conditions += [articles.c.published >= since] if since else []
    conditions += [articles.c.published <= until] if until else []
    rows = connection.execute(select(*columns).join(signatures).where(*conditions).order_by(articles.c.key))
    return [
        Candidate(key, version, group, sectors.get(key, category), day, size)
        for key, version, group, category, day, size in rows
    ]


def add_batch(connection: Connection, batch_id: str, teachers: Mapping[str, str], own: Collection[Label]) -> None:
    """A batch that is there already keeps what has been done for it."""
    batch = Batch(batch_id, datetime.now(UTC), dict(teachers))
    connection.execute(insert(connection, batches).values(vars(batch)).on_conflict_do_nothing())
    connection.execute(insert(connection, labels).on_conflict_do_nothing(), list(map(vars, own)))


def find_batches(connection: Connection, **equal: str) -> list[Batch]:
    """The latest first."""
    return [
        Batch(*row) for row in connection.execute(select(batches).filter_by(**equal).order_by(batches.c.made_at.desc()))
    ]


def set_dataset(connection: Connection, batch: str, dataset: str) -> None:
    connection.execute(update(batches).filter_by(id=batch).values(dataset=dataset))


def labels_of(connection: Connection, batch: str, **equal: object) -> list[Label]:
    """Less those whose article has been edited since."""
    is_current = (labels.c.article_key == articles.c.key) & (labels.c.version == articles.c.version)
    query = select(labels).filter_by(batch=batch, **equal).join(articles, is_current).order_by(labels.c.position)
    return [Label(**row) for row in connection.execute(query).mappings()]


def save_step(
    connection: Connection, batch: str, stored: StoredArticle, step: Step, key: str, **values: object
) -> None:
    connection.execute(update(labels).filter_by(batch=batch, article_key=stored.key).values({step: key} | values))
    note_objects(connection, {stored.key: key})


def mark_audited(connection: Connection, batch: str, keys: Collection[str]) -> None:
    connection.execute(
        update(labels).filter_by(batch=batch).where(labels.c.article_key.in_(keys)).values(is_audited=True)
    )


def audited_keys(connection: Connection) -> set[str]:
    """The articles that somebody has rated in any audit."""
    return set(connection.scalars(select(ratings.c.item).join(batches, batches.c.id == ratings.c.subject).distinct()))


def members(connection: Connection, batch: str) -> list[dict[str, str | None]]:
    """The key, address, group and split of each article that is in the batch or has a split."""
    in_batch = articles.c.key.in_(select(labels.c.article_key).filter_by(batch=batch))
    query = (
        select(articles.c.key, articles.c.url, signatures.c.group, splits.c.split)
        .join(signatures)
        .outerjoin(splits, splits.c.article_key == articles.c.key)
    )
    return list(
        map(
            dict,
            connection.execute(query.where(in_batch | splits.c.split.is_not(None)).order_by(articles.c.key)).mappings(),
        )
    )


def save_splits(connection: Connection, assigned: Mapping[str, str]) -> None:
    if rows := [{"article_key": key, "split": split} for key, split in assigned.items()]:
        connection.execute(insert(connection, splits).on_conflict_do_nothing(), rows)
