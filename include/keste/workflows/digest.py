"""The morning digest: for a page, and as a Markdown file in the object store."""

import logging
from datetime import date
from functools import cache

from keste.describe.digest import Digest, make_digest
from keste.store.articles import load_articles
from keste.store.facts import FactFilter, days_with_facts, find_facts
from keste.store.store import Store
from keste.types.table import Table
from keste.workflows.export import with_tables

log = logging.getLogger(__name__)

_MOST_FACTS = 5000  # of one day
_DAYS_WRITTEN = 3  # A night's crawl ends yesterday, and starts today.


def digest_of(store: Store, day: date) -> Digest:
    with store.database.reading() as connection:

        def tables_of(key: str) -> list[Table]:
            return [
                t for stored in load_articles(connection, [key]) for t in with_tables(store, stored).extraction.tables
            ]

        facts = list(find_facts(connection, FactFilter(since=day, until=day), _MOST_FACTS))
        return make_digest(day, ((fact.article_key, fact.record) for fact in facts), cache(tables_of))


def write_digests(store: Store) -> list[str]:
    """Those of the newest days. Returns their keys."""
    with store.database.reading() as connection:
        days = days_with_facts(connection, date.max, _DAYS_WRITTEN)
    keys = [key for day in days if (key := write_digest(store, day))]
    log.info("Digests written: %s.", ", ".join(keys) or "none, since no dated fact is sure enough")
    return keys


def write_digest(store: Store, day: date) -> str | None:
    """It replaces the day's earlier one."""
    digest = digest_of(store, day)
    return store.objects.replace_all(_folder(day), digest.markdown().encode() if digest.sectors else None, ".md")


def rewrite_digest(store: Store, day: date | None) -> None:
    """Where that day has one."""
    if day and store.objects.keys_in(_folder(day)):
        write_digest(store, day)


def _folder(day: date) -> str:
    return f"digests/date={day}"
