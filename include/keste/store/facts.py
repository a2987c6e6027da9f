"""The published facts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, false, func, select, true, tuple_, update

from keste.kazakh.places import place_name
from keste.kazakh.terms import search_terms
from keste.store.articles import from_source
from keste.store.drafts import Draft
from keste.store.removal import note_objects
from keste.store.schema import articles, drafts, fact_terms, facts
from keste.types.record import RECORD_FIELDS, FactRecord


@dataclass(frozen=True)
class FactFilter:
    """`search` and `place` match words in any inflection. `since` and `until` are publication dates, inclusive."""

    source: str | None = None
    search: str | None = None
    place: str | None = None
    since: date | None = None
    until: date | None = None
    sector: str | None = None
    unit: str | None = None
    status: str | None = None


@dataclass(frozen=True)
class StoredFact:
    article_key: str
    record: FactRecord
    fact_json: str

    def as_line(self) -> dict[str, Any]:
        """The fact as `keste extract` prints it, after the fields that name its article."""
        record = self.record
        article = {"id": record.article_id, "source": record.source, "url": record.url, "published": record.published}
        return article | {"title": record.title, "place": record.place} | dict(json.loads(self.fact_json))


def claim_draft(connection: Connection, draft: Draft) -> bool:
    """The first half of publishing, which locks the article. False if it has changed since the draft was made."""
    is_same = (articles.c.key == draft.article_key) & (articles.c.version == draft.version)
    if not connection.execute(
        update(articles).where(is_same).values(recipe=draft.recipe, uncorrected=draft.extraction)
    ).rowcount:
        return False
    connection.execute(delete(drafts).filter_by(article_key=draft.article_key))
    return True


def replace_facts(connection: Connection, key: str, extraction: str, rows: Sequence[tuple[FactRecord, str]]) -> None:
    """Each row is a record and its fact's JSON. `extraction` is the object that holds them with their tables."""
    connection.execute(update(articles).filter_by(key=key).values(extraction=extraction))
    note_objects(connection, {key: extraction})
    for table in (facts, fact_terms):
        connection.execute(delete(table).filter_by(article_key=key))
    places = [{"article_key": key, "position": position} for position in range(len(rows))]
    values = [place | vars(record) | {"fact": fact} for place, (record, fact) in zip(places, rows, strict=True)]
    terms = [
        place | {"term": term, "part": part}
        for place, (record, _) in zip(places, rows, strict=True)
        for part, term in _terms(record)
    ]
    for table, batch in ((facts, values), (fact_terms, terms)):
        if batch:
            connection.execute(table.insert(), batch)


def find_facts(
    connection: Connection, wanted: FactFilter, limit: int | None = None, offset: int = 0
) -> Iterator[StoredFact]:
    """The newest articles first, streamed."""
    columns = select(facts.c.article_key, facts.c.fact, *(facts.c[name] for name in RECORD_FIELDS))
    order = (facts.c.published.desc().nulls_last(), facts.c.article_id, facts.c.article_key, facts.c.position)
    query = matching(connection, columns, wanted).order_by(*order).limit(limit).offset(offset)
    for key, fact, *fields in connection.execute(query.execution_options(yield_per=2000)):
        yield StoredFact(key, FactRecord(*fields), fact)


def count_facts(connection: Connection, wanted: FactFilter) -> int:
    return int(connection.scalar(matching(connection, select(func.count()).select_from(facts), wanted)) or 0)


def matching(connection: Connection, query: Select[*tuple[Any, ...]], wanted: FactFilter) -> Select[*tuple[Any, ...]]:
    conditions = [from_source(connection, facts.c.source, wanted.source)]
    conditions += [facts.c[name] == value for name in ("sector", "unit", "status") if (value := getattr(wanted, name))]
    conditions += [facts.c.published >= wanted.since] if wanted.since else []
    conditions += [facts.c.published <= wanted.until] if wanted.until else []
    place = wanted.place and (place_name(wanted.place) or place_name(wanted.place.title()) or wanted.place)
    for words, within in ((wanted.search, true()), (place, fact_terms.c.part == "scope")):
        if words:
            conditions += [_has_term(term, within) for term in search_terms(words)] or [false()]
    return query.where(*conditions)


def _terms(record: FactRecord) -> Iterator[tuple[str, str]]:
    yield from (("scope", term) for term in search_terms(f"{record.scope or ''} {record.place or ''}"))
    yield from (("other", term) for term in search_terms(f"{record.subject} {record.event or ''} {record.value or ''}"))


def _has_term(term: str, within: ColumnElement[bool]) -> ColumnElement[bool]:
    holders = select(fact_terms.c.article_key, fact_terms.c.position).where(fact_terms.c.term == term, within)
    return tuple_(facts.c.article_key, facts.c.position).in_(holders)


def facts_a_day(connection: Connection, wanted: FactFilter) -> dict[date, int]:
    """By the day of publication. Articles with none are left out."""
    counts = select(facts.c.published, func.count()).where(facts.c.published.is_not(None)).group_by(facts.c.published)
    return dict(connection.execute(matching(connection, counts, wanted)).all())
