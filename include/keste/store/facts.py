"""The published facts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, delete, exists, func, select, tuple_, update

from keste.kazakh.places import place_name
from keste.kazakh.terms import search_terms
from keste.store.articles import from_source, has_sample
from keste.store.drafts import Draft
from keste.store.removal import note_objects
from keste.store.schema import articles, drafts, fact_terms, facts
from keste.types.record import RECORD_FIELDS, FactRecord

_STORED = (facts.c.article_key, facts.c.fact, *(facts.c[name] for name in RECORD_FIELDS))
_COMMON = 30_000  # facts with one word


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
    confidence: float | None = None  # The least.


class Match(NamedTuple):
    """Where a fact is. Matches sort with the newest first."""

    age: int
    article_key: str
    position: int

    @property
    def published(self) -> date | None:
        return date.fromordinal(-self.age) if self.age else None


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
    places = [
        {"article_key": key, "position": at, "age": _age(record.published)} for at, (record, _) in enumerate(rows)
    ]
    values = [place | vars(record) | {"fact": fact} for place, (record, fact) in zip(places, rows, strict=True)]
    terms = [
        place | {"term": term, "part": part}
        for place, (record, _) in zip(places, rows, strict=True)
        for part, term in _terms(record)
    ]
    for table, batch in ((facts, values), (fact_terms, terms)):
        if batch:
            connection.execute(table.insert(), batch)


def find_facts(connection: Connection, wanted: FactFilter, limit: int | None = None) -> Iterator[StoredFact]:
    """The newest articles first, streamed."""
    found = _matching(connection, wanted).limit(limit).subquery()
    query = select(*_STORED).select_from(found.join(facts, _is_same_fact(facts, found))).order_by(*found.c)
    for key, fact, *fields in connection.execute(query.execution_options(yield_per=2000)):
        yield StoredFact(key, FactRecord(*fields), fact)


def find_matches(connection: Connection, wanted: FactFilter, most: int, term: str | None = None) -> list[Match]:
    """The newest, from the indexes alone. They must also have any `term`."""
    return [Match(*row) for row in connection.execute(_matching(connection, wanted, term).limit(most))]


def facts_at(connection: Connection, matches: Sequence[Match]) -> list[StoredFact]:
    """In that order, less any that have gone since."""
    places = [(match.article_key, match.position) for match in matches]
    query = select(facts.c.position, *_STORED).where(tuple_(facts.c.article_key, facts.c.position).in_(places))
    rows = connection.execute(query)
    found = {(key, at): StoredFact(key, FactRecord(*fields), fact) for at, key, fact, *fields in rows}
    return [found[place] for place in places if place in found]


def days_with_facts(connection: Connection, until: date, most: int) -> list[date]:
    """The newest first."""
    days: list[date] = []
    while len(days) < most:
        latest = days[-1] - timedelta(1) if days else until
        if not (found := find_matches(connection, FactFilter(until=latest), 1)) or not found[0].published:
            break
        days.append(found[0].published)
    return days


def _matching(connection: Connection, wanted: FactFilter, also: str | None = None) -> Select[*tuple[Any, ...]]:
    """The age, article and position of each. It walks the rarest word's facts in order, so a limit ends it early."""
    place = wanted.place and (place_name(wanted.place) or place_name(wanted.place.title()) or wanted.place)
    asked = ((wanted.search, ("scope", "other")), (place, ("scope",)))
    terms = [(term, parts) for words, parts in asked if words for term in sorted(search_terms(words) or [""])]
    terms += [(also, ("scope", "other"))] if also else []
    terms.sort(key=lambda each: _frequency(connection, each[0]) if len(terms) > 1 else 0)
    first = fact_terms.alias() if terms else facts
    order = first.c["age", "article_key", "position"]
    of_fact = [facts.c[name] == value for name in ("sector", "unit", "status") if (value := getattr(wanted, name))]
    of_fact += [facts.c.confidence >= wanted.confidence] if wanted.confidence else []
    if wanted.source or has_sample(connection):
        of_fact.append(from_source(connection, facts.c.source, wanted.source))
    conditions = [first.c.age <= _age(wanted.since)] if wanted.since else []
    conditions += [first.c.age.between(_age(wanted.until), -1)] if wanted.until else []
    if not terms:
        return select(*order).where(*conditions, *of_fact).order_by(*order)
    conditions += [exists().where(_is_same_fact(facts, first), *of_fact).correlate(first)] if of_fact else []
    for term, parts in terms[1:]:
        other = fact_terms.alias()
        conditions.append(exists().where(_is_same_fact(other, first), other.c.term == term, other.c.part.in_(parts)))
    term, parts = terms[0]
    return select(*order).distinct().where(first.c.term == term, first.c.part.in_(parts), *conditions).order_by(*order)


def _frequency(connection: Connection, term: str) -> int:
    holders = select(fact_terms.c.term).filter_by(term=term).limit(_COMMON).subquery()
    return connection.scalar(select(func.count()).select_from(holders)) or 0


def _is_same_fact(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    return and_(*(one.c[name] == other.c[name] for name in ("age", "article_key", "position")))


def _age(published: date | None) -> int:
    return -published.toordinal() if published else 0


def _terms(record: FactRecord) -> Iterator[tuple[str, str]]:
    yield from (("scope", term) for term in search_terms(f"{record.scope or ''} {record.place or ''}"))
    yield from (("other", term) for term in search_terms(f"{record.subject} {record.event or ''} {record.value or ''}"))
