"""Make an extraction an article's published one, always with its reviewers' corrections over it."""

from functools import cache

from sqlalchemy import Connection

from keste.extraction.document import Document
from keste.extraction.records import fact_records
from keste.formats.jsonl import read_extraction, to_json
from keste.labeling.corrections import corrected
from keste.labeling.relocation import Relocation
from keste.store.articles import StoredArticle
from keste.store.facts import replace_facts
from keste.store.reviews import earlier_text, reviews_of
from keste.store.store import Store
from keste.types.record import FactRecord
from keste.types.review import Review
from keste.types.table import Extraction

Rows = list[tuple[FactRecord, str]]


def current_reviews(connection: Connection, stored: StoredArticle) -> list[Review]:
    """All of the article's reviews, with those of earlier versions carried over to this one."""

    @cache
    def relocation(version: str) -> Relocation:
        return Relocation(earlier_text(connection, stored.key, version), stored.article.text)

    found = reviews_of(connection, stored.key)
    return [each if each.version == stored.version else relocation(each.version).carried(each) for each in found]


def uncorrected(store: Store, stored: StoredArticle) -> Extraction:
    """What the engine last published, with no review over it."""
    key = stored.uncorrected
    return read_extraction(store.objects.get(key)) if key else Extraction(stored.article.id)


def rows_of(stored: StoredArticle, extraction: Extraction) -> Rows:
    return list(zip(fact_records(stored.article, extraction), map(to_json, extraction.facts), strict=True))


def publish_corrected(
    store: Store, connection: Connection, stored: StoredArticle, extraction: Extraction
) -> int | None:
    """Within a transaction that has locked the article. Returns the number of facts, or None if it has no review."""
    if not (reviews := current_reviews(connection, stored)):
        return None
    extraction = corrected(Document(stored.article), extraction, reviews)
    key = store.objects.put("tables", to_json(extraction).encode(), ".json")
    replace_facts(connection, stored.key, key, rows_of(stored, extraction))
    return len(extraction.facts)
