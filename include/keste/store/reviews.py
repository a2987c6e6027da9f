"""Reviews, which are only ever added, and people's ratings of tables."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from keste.store.database import insert
from keste.store.schema import articles, earlier_versions, ratings, reviews
from keste.types.review import Rating, Review

_REVIEW = TypeAdapter(Review)


def lock_article(connection: Connection, key: str) -> None:
    """Until the transaction ends, so that publishing and a review cannot pass each other."""
    connection.execute(select(articles.c.key).filter_by(key=key).with_for_update())


def add_review(connection: Connection, key: str, number: int, review: Review) -> None:
    values = {"review": _REVIEW.dump_json(review).decode(), "is_complete": review.is_complete}
    connection.execute(reviews.insert().values(article_key=key, number=number, **values))


def reviews_of(connection: Connection, key: str) -> list[Review]:
    """The earliest first."""
    query = select(reviews.c.review).filter_by(article_key=key).order_by(reviews.c.number)
    return list(map(_REVIEW.validate_json, connection.scalars(query)))


def reviewed_keys(connection: Connection) -> set[str]:
    return set(connection.scalars(select(reviews.c.article_key).distinct()))


def completed_keys(connection: Connection) -> set[str]:
    """The articles that a reviewer has finished with."""
    said = select(reviews.c.article_key, reviews.c.is_complete).where(reviews.c.is_complete.is_not(None))
    last = dict(connection.execute(said.order_by(reviews.c.number)).all())
    return {key for key, is_complete in last.items() if is_complete}


def earlier_text(connection: Connection, key: str, version: str) -> str:
    query = select(earlier_versions.c.article).filter_by(article_key=key, version=version)
    return str(json.loads(connection.scalars(query).one())["text"])


def save_rating(connection: Connection, subject: str, rating: Rating) -> None:
    """A person's second rating of the same tables takes the place of their first."""
    statement = insert(connection, ratings).values(subject=subject, at=datetime.now(UTC), **vars(rating))
    connection.execute(
        statement.on_conflict_do_update(index_elements=ratings.primary_key, set_={"scores": rating.scores})
    )


def ratings_of(connection: Connection, subject: str) -> list[Rating]:
    """The earliest first. The subject is a batch of labels, or the key of an evaluation's predictions."""
    columns = select(ratings.c.item, ratings.c.regime, ratings.c.author, ratings.c.scores)
    return [Rating(*row) for row in connection.execute(columns.filter_by(subject=subject).order_by(ratings.c.at))]


def raters_by_item(found: Collection[Rating]) -> dict[str, set[str]]:
    raters = defaultdict(set)
    for rating in found:
        raters[rating.item].add(rating.author)
    return raters
