"""The database's tables as they are now. Each change to them needs a migration in `migrations/versions`."""

from datetime import UTC, datetime

from sqlalchemy import (
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so none is stored in either database."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _of_article() -> Column[str]:
    return Column("article_key", Text, ForeignKey("articles.key", ondelete="CASCADE"), primary_key=True)


metadata = MetaData()

# The current version of each article.
articles = Table(
    "articles",
    metadata,
    Column("key", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("url", Text),
    Column("title", Text),
    Column("published", Date, index=True),
    Column("author", Text),
    Column("abstract", Text),
    Column("source", Text, index=True),
    Column("category", Text),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("quarantine", Text),  # Why the quality gate stopped it.
    Column("recipe", Text, nullable=False, index=True),  # The fingerprint behind its facts; empty until it has any.
    Column("extraction", Text),  # The key of the object that holds its facts and tables.
    Column("text", Text, nullable=False),
)

# The versions that a later one replaced, as JSON.
earlier_versions = Table(
    "earlier_versions",
    metadata,
    _of_article(),
    Column("version", Text, primary_key=True),
    Column("replaced_at", Moment, nullable=False),
    Column("article", Text, nullable=False),
)

# Extractions on their way through the quality gate. Nobody reads them as results.
drafts = Table(
    "drafts",
    metadata,
    _of_article(),
    Column("version", Text, nullable=False),
    Column("recipe", Text, nullable=False),
    Column("extraction", Text, nullable=False),
    Column("state", Text, nullable=False),  # new, passed or held
    Column("reason", Text),
)

# The published facts: a FactRecord, and the whole fact as JSON.
facts = Table(
    "facts",
    metadata,
    _of_article(),
    Column("position", Integer, primary_key=True),
    Column("article_id", Text, nullable=False),
    Column("source", Text, index=True),
    Column("published", Date, index=True),
    Column("sector", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("event", Text),
    Column("value", Text),
    Column("number", Double),
    Column("high", Double),
    Column("bound", Text),
    Column("unit", Text),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("period", Text),
    Column("period_iso", Text),
    Column("scope", Text),
    Column("table_title", Text),
    Column("sentence", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("title", Text),
    Column("url", Text),
    Column("fact", Text, nullable=False),
)

# The stems of each fact's words, so that a search finds any inflection. `part` is "scope" or "other".
fact_terms = Table(
    "fact_terms",
    metadata,
    _of_article(),
    Column("position", Integer, primary_key=True),
    Column("term", Text, primary_key=True, index=True),
    Column("part", Text, primary_key=True),
)

# What each quality gate checked in each run.
checks = Table(
    "checks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("run_id", Text, nullable=False),
    Column("gate", Text, nullable=False),
    Column("rule", Text, nullable=False),
    Column("checked", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("checked_at", Moment, nullable=False, index=True),
)
