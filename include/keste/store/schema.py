"""The database's tables as they are now. Each change to them needs a migration in `migrations/versions`."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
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


def _age() -> Column[int]:
    """The day of publication's ordinal, negated, or 0 for none: both databases then index the newest first."""
    return Column("age", Integer, nullable=False, server_default="0")


metadata = MetaData()
_IS_STOPPED = text("quarantine IS NOT NULL")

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
    Column("recipe", Text, nullable=False, index=True),  # The fingerprint behind its facts; empty while it waits.
    Column("extraction", Text),  # The key of the object that holds its facts and tables.
    Column("uncorrected", Text),  # The same before reviewers' corrections.
    Column("text", Text, nullable=False),
    *(Index(f"ix_articles_{name}", name, postgresql_using="hash") for name in ("id", "url")),  # They may be long.
    Index("ix_articles_stopped", "stored_at", sqlite_where=_IS_STOPPED, postgresql_where=_IS_STOPPED),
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
    Column("source", Text),
    Column("published", Date),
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
    Column("place", Text),
    Column("table_title", Text),
    Column("sentence", Text, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("title", Text),
    Column("url", Text),
    Column("confidence", Double),
    Column("fact", Text, nullable=False),
    _age(),
    # A search is answered from the indexes alone.
    Index("ix_facts_newest", "age", "article_key", "position", "sector", "unit", "status", "source", "confidence"),
)

# The stems of each fact's words, so that a search finds any inflection. `part` is "scope" or "other".
fact_terms = Table(
    "fact_terms",
    metadata,
    _of_article(),
    Column("position", Integer, primary_key=True),
    Column("term", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    _age(),
    Index("ix_fact_terms_newest", "term", "age", "article_key", "position", "part"),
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

# Each article's MinHash, and the group of near-duplicates that it is in. A group is named after its first member.
signatures = Table(
    "signatures",
    metadata,
    _of_article(),
    Column("group", Text, nullable=False, index=True),
    Column("signature", LargeBinary, nullable=False),
)

# The first article that had each band of a signature.
bands = Table(
    "bands",
    metadata,
    Column("band", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    Column("article_key", Text, ForeignKey("articles.key", ondelete="CASCADE"), nullable=False, index=True),
)

# Every object that was made from an article or fetched for a page, so that removing it leaves none behind.
made_objects = Table(
    "made_objects",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("object", Text, primary_key=True, index=True),
)

# Each address that a route has listed, and how far it has got. `keste.store.pages` lists the states.
pages = Table(
    "pages",
    metadata,
    Column("key", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("nights", Integer, nullable=False),  # The runs in a row in which it has failed.
    Column("listed_published", Moment),
    Column("listed_modified", Moment),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("charset", Text),
    Column("final_url", Text),
    Column("raw", Text),  # The key of the object that holds the page, gzipped.
    Column("parser", Text),
    Column("parsed_with", Text),
    Column("article_key", Text, index=True),
    Column("fetched_at", Moment),
    Column("queued_at", Moment, nullable=False, index=True),
    Column("changed_at", Moment, nullable=False),
    Column("parsed", Text),  # The article as JSON, until the gate has judged it.
    Index("ix_pages_source_state", "source", "state", "key"),
)

# The ledger: every request, with its last status and its number of tries.
requests = Table(
    "requests",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("run_id", Text, nullable=False, index=True),
    Column("source", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("status", Integer),
    Column("tries", Integer, nullable=False),
    Column("error", Text),
    Column("ended_at", Moment, nullable=False),
)

# When each host may next be asked, in seconds since 1970. All tasks book their turns here.
hosts = Table("hosts", metadata, Column("host", Text, primary_key=True), Column("next_turn", Double, nullable=False))

# One source in one run.
crawls = Table(
    "crawls",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("started_at", Moment, nullable=False, index=True),
    Column("ended_at", Moment),
    Column("watermark", Moment),  # The newest article that its routes listed. A backfill has none.
    Column("gap_start", Moment),  # A stretch that no route has covered, in this run or since.
    Column("gap_end", Moment),
    Column("stored", Integer, nullable=False),
)

# What went wrong in a crawl. A `stop` ends its requests and fails it, a `problem` fails it, a `warning` neither.
crawl_notes = Table(
    "crawl_notes",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("message", Text, primary_key=True),
    Column("level", Text, nullable=False),
)

# The Parquet file of each day of a crawled source. `revision` counts the changes to that day, `written` those in it.
corpus_files = Table(
    "corpus_files",
    metadata,
    Column("source", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("written", Integer, nullable=False),
)

# Labelled files, by the names that users gave them.
datasets = Table(
    "datasets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("object", Text, nullable=False),
    Column("articles", Integer, nullable=False),
    Column("labels", Text, nullable=False),  # facts or tables
    Column("added_at", Moment, nullable=False),
    Column("schema", Text),
    Column("role", Text, nullable=False, server_default="benchmark"),
    Column("card", JSON),
)

# Answers that were costly to get, by a digest of all that decides them.
cache = Table(
    "cache",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("about", Text, index=True),
)

evaluations = Table(
    "evaluations",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("made_at", Moment, nullable=False, index=True),
    Column("benchmark", Text, nullable=False),
    Column("dataset", Text, nullable=False),  # This, `predictions` and `report` are keys of objects.
    Column("system", Text, nullable=False),  # serving or candidate
    Column("predictions", Text, nullable=False),
    Column("report", Text, nullable=False),
    Column("verdict", Text),
    Column("coverage", Double),
    Column("accuracy", Double),
    Column("scores", JSON),
)

# The registry. `keste.store.models` explains the columns.
models = Table(
    "models",
    metadata,
    Column("id", Text, primary_key=True),
    Column("made_at", Moment, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("slot", "object", "base_model", "code")),
    *(Column(name, Text) for name in ("revision", "dataset", "learned", "parent", "bar")),
    *(Column(name, Text) for name in ("evaluation", "benchmark", "rival", "verdict", "obstacle")),
    *(Column(name, JSON) for name in ("settings", "curves", "scores")),
)

# A slot's last row says which model serves in it.
promotions = Table(
    "promotions",
    metadata,
    Column("slot", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("action", Text, nullable=False),
    Column("model", Text, ForeignKey("models.id")),
    Column("by", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

# The last checkpoint of each unfinished training job.
checkpoints = Table(
    "checkpoints", metadata, Column("job", Text, primary_key=True), Column("object", Text, nullable=False)
)

# Every save of a reviewer, as JSON. Two cannot have the same number, so neither can overwrite the other.
reviews = Table(
    "reviews",
    metadata,
    _of_article(),
    Column("number", Integer, primary_key=True),
    Column("review", Text, nullable=False),
    Column("is_complete", Boolean),
)

ratings = Table(
    "ratings",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("subject", "item", "regime", "author")),
    Column("scores", JSON, nullable=False),
    Column("at", Moment, nullable=False),
)

# The runs of T3. `keste.store.labels` explains the columns.
batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("made_at", Moment, nullable=False),
    Column("teachers", JSON, nullable=False),
    Column("dataset", Text),
)

labels = Table(
    "labels",
    metadata,
    Column("batch", Text, ForeignKey("batches.id"), primary_key=True),
    _of_article(),
    *(Column(name, Text, nullable=False) for name in ("version", "stratum")),
    *(Column(name, Integer, nullable=False) for name in ("position", "facts", "disputes")),
    *(Column(name, Text) for name in ("tuples", "groups", "tables", "fault")),
    Column("is_audited", Boolean, nullable=False),
)

# An article keeps the split that its first dataset gave it.
splits = Table("splits", metadata, _of_article(), Column("split", Text, nullable=False))
