"""Which objects the database still needs."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, delete, select, update

from keste.store import schema
from keste.store.schema import cache, made_objects, pages

# Nothing else in the object store is ever cleared: not the corpus, nor what somebody else keeps there.
CLEARED_FOLDERS = ("tables", "pages", "labels", "datasets", "evaluations", "models", "checkpoints", "steps")

_NAMING_OBJECTS = (
    *schema.articles.c["extraction", "uncorrected"],
    *schema.labels.c["tuples", "groups", "tables"],
    *schema.evaluations.c["dataset", "predictions", "report"],
    *schema.models.c["object", "learned"],
    schema.drafts.c.extraction,
    schema.datasets.c.object,
    schema.checkpoints.c.object,
    pages.c.raw,
)


def needed_objects(connection: Connection) -> set[str]:
    """Tables that newer ones have replaced are not needed, and nor are earlier copies of a page."""
    queries = [select(column).where(column.is_not(None)) for column in _NAMING_OBJECTS]
    queries.append(select(cache.c.value).where(cache.c.value.startswith("evaluations/")))
    return {key for query in queries for key in connection.scalars(query.execution_options(yield_per=10_000))}


def forget_objects(connection: Connection, keys: Collection[str]) -> None:
    connection.execute(delete(made_objects).where(made_objects.c.object.in_(keys)))


def expire_pages(connection: Connection, before: datetime) -> int:
    """Let go of the raw pages of stored articles. With no validators either, one that is wanted again comes whole."""
    is_old = (pages.c.state == "stored") & pages.c.raw.is_not(None) & (pages.c.fetched_at < before)
    return connection.execute(update(pages).where(is_old).values(raw=None, etag=None, last_modified=None)).rowcount
