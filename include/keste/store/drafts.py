"""The work of tabulating: which articles wait, and their extractions until those are published."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, exists, select, update

from keste.batching import batched
from keste.store.articles import StoredArticle
from keste.store.database import insert
from keste.store.removal import note_objects
from keste.store.schema import articles, drafts

State = Literal["new", "passed", "held"]


@dataclass(frozen=True)
class Draft:
    article_key: str
    version: str
    recipe: str
    extraction: str


def make_due(connection: Connection, recipe: str, most: int | None) -> int:
    """Have the newest of the articles that another recipe extracted wait again. They keep their facts meanwhile."""
    own = articles.c.recipe
    is_outdated = ((own > "") & (own < recipe)) | (own > recipe)  # Unlike !=, this can use the index.
    newest = select(articles.c.key).where(is_outdated).order_by(articles.c.published.desc().nulls_last()).limit(most)
    keys = sorted(connection.scalars(newest))
    for batch in batched(keys, 5000):
        connection.execute(update(articles).where(articles.c.key.in_(batch), is_outdated).values(recipe=""))
    return len(keys)


def waiting_keys(connection: Connection, recipe: str, between: tuple[str, str] | None = None) -> list[str]:
    """The articles that are new or due again, and have no draft by this recipe, in the order of their keys."""
    has_draft = exists().where(drafts.c.article_key == articles.c.key, drafts.c.recipe == recipe)
    query = select(articles.c.key).where(articles.c.recipe == "", articles.c.quarantine.is_(None), ~has_draft)
    if between:
        query = query.where(articles.c.key.between(*between))
    return list(connection.scalars(query.order_by(articles.c.key)))


def save_draft(connection: Connection, stored: StoredArticle, recipe: str, extraction: str) -> bool:
    """False where the article has changed, gone or been published by this recipe since it was read."""
    current = select(articles.c.version, articles.c.recipe).where(articles.c.key == stored.key).with_for_update()
    found = connection.execute(current).first()
    if not found or found.version != stored.version or found.recipe == recipe:
        return False
    values = {"version": stored.version, "recipe": recipe, "extraction": extraction, "state": "new", "reason": None}
    statement = insert(connection, drafts).values(article_key=stored.key, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["article_key"], set_=values))
    note_objects(connection, {stored.key: extraction})
    return True


def drafts_in(connection: Connection, state: State, limit: int) -> list[Draft]:
    columns = (drafts.c.article_key, drafts.c.version, drafts.c.recipe, drafts.c.extraction)
    query = select(*columns).where(drafts.c.state == state).order_by(drafts.c.article_key).limit(limit)
    return [Draft(*row) for row in connection.execute(query)]


def set_state(connection: Connection, draft: Draft, state: State, reason: str | None) -> None:
    is_same = (drafts.c.article_key == draft.article_key) & (drafts.c.extraction == draft.extraction)
    connection.execute(update(drafts).where(is_same).values(state=state, reason=reason))
