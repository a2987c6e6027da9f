"""Find and delete all that was made from an article."""

import json
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, func, or_, select, update

from keste.caching import digest
from keste.store.corpus_files import mark_changed
from keste.store.database import insert
from keste.store.schema import articles, cache, earlier_versions, made_objects, pages


def note_objects(connection: Connection, objects: Mapping[str, str]) -> None:
    """Record an object for each owner, which is an article's key or a page's."""
    if rows := [{"owner": owner, "object": key} for owner, key in objects.items()]:
        connection.execute(insert(connection, made_objects).on_conflict_do_nothing(), rows)


def articles_of_pages(connection: Connection, names: Collection[str]) -> list[str]:
    """What the pages with any of these keys, ids or addresses became. One that became nothing stands for itself."""
    is_named = or_(*(column.in_(names) for column in (pages.c.key, pages.c.id, pages.c.url, pages.c.final_url)))
    return list(
        connection.scalars(
            select(func.coalesce(pages.c.article_key, pages.c.key)).where(is_named, pages.c.state != "removed")
        )
    )


def page_keys(connection: Connection, article_key: str) -> list[str]:
    return list(
        connection.scalars(
            select(pages.c.key).where((pages.c.article_key == article_key) | (pages.c.key == article_key))
        )
    )


def objects_only_of(connection: Connection, owners: Collection[str]) -> list[str]:
    """Two owners with the same content share one object, which stays while either does."""
    others = made_objects.alias()
    is_shared = (
        select(others.c.owner).where(others.c.object == made_objects.c.object, others.c.owner.not_in(owners)).exists()
    )
    return list(
        connection.scalars(select(made_objects.c.object).where(made_objects.c.owner.in_(owners), ~is_shared).distinct())
    )


def delete_records(connection: Connection, owners: Collection[str]) -> None:
    """The pages stay as empty markers, so that the next crawl does not bring the article back."""
    mark_changed(connection, owners)
    earlier = connection.scalars(select(earlier_versions.c.article).where(earlier_versions.c.article_key.in_(owners)))
    texts = [
        *(json.loads(each)["text"] for each in earlier),
        *connection.scalars(select(articles.c.text).where(articles.c.key.in_(owners))),
    ]
    connection.execute(delete(cache).where(cache.c.about.in_(map(digest, texts))))
    connection.execute(delete(articles).where(articles.c.key.in_(owners)))
    connection.execute(delete(made_objects).where(made_objects.c.owner.in_(owners)))
    connection.execute(
        update(pages).where(pages.c.key.in_(owners)).values(state="removed", raw=None, parsed=None, reason=None)
    )


def removed_among(connection: Connection, article_keys: Collection[str]) -> set[str]:
    query = select(pages.c.article_key).where(pages.c.article_key.in_(article_keys), pages.c.state == "removed")
    return set(connection.scalars(query))
