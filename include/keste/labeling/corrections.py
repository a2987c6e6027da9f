"""Lay reviewers' decisions over an extraction as its engine made it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from keste.extraction.document import Document
from keste.extraction.generative.schema import NEWS
from keste.extraction.tables.layout import lay_out
from keste.types.fact import Fact, Span
from keste.types.review import Decision, Renaming, Review, is_complete
from keste.types.table import REGIMES, Extraction, Source, Table


def standing_decisions(reviews: Iterable[Review]) -> list[Decision]:
    """The last on each figure."""
    standing: list[Decision] = []
    for decision in (decision for review in reviews for decision in review.decisions):
        standing = [*(each for each in standing if not each.place.overlaps(decision.place)), decision]
    return standing


def corrected(document: Document, extraction: Extraction, reviews: Sequence[Review]) -> Extraction:
    decisions = standing_decisions(reviews)
    undecided = (
        []
        if is_complete(reviews)
        else [f for f in extraction.facts if not any(d.place.overlaps(f.place) for d in decisions)]
    )
    decided = [
        each.fact if each.action == "unsure" else replace(each.fact, confidence=1.0)
        for each in decisions
        if each.fact and each.action != "reject"
    ]
    changed = with_facts(document, extraction, [*undecided, *decided])
    tables = changed.tables
    for renaming in (renaming for review in reviews for renaming in review.renamings):
        tables = tuple(_renamed(table, renaming) for table in tables)
    return replace(changed, tables=tables)


def with_facts(document: Document, extraction: Extraction, facts: Iterable[Fact]) -> Extraction:
    """Only the tables whose facts change are laid out again, so a model's own layout lasts where it can."""
    facts = sorted(facts, key=lambda fact: fact.place.start)
    if set(facts) == set(extraction.facts):
        return replace(extraction, facts=tuple(facts))  # Their confidence may differ.
    regimes = {table.regime for table in extraction.tables} or set(REGIMES)
    static = next((table for table in extraction.tables if table.regime == "static"), None)
    tables: list[Table] = []
    if static and static.columns != NEWS.headers:  # No fact says which of a user's own columns it belongs in.
        tables += filter(None, [_without_rows(static, [fact.place for fact in {*extraction.facts} - {*facts}])])
        tables += lay_out(document, [[f for f in facts if f not in extraction.facts]], {"dynamic"} - regimes)
    else:
        tables += lay_out(document, [facts], regimes - {"dynamic"})
    tables += _dynamic(document, extraction, facts) if "dynamic" in regimes else ()
    removed = [r for r in extraction.removed if not (r.field in ("value", "subject") and _has(facts, r.figure))]
    repeats = [value for value in extraction.repeats if not _has(facts, value)]
    return replace(extraction, facts=tuple(facts), tables=tuple(tables), removed=tuple(removed), repeats=tuple(repeats))


def facts_in(table: Table, facts: Iterable[Fact]) -> list[Fact]:
    firsts = _first_sources(table)
    return [
        fact
        for fact in facts
        if (fact.place.start, fact.place.end) in firsts
        or (not fact.value and any(start < fact.place.end and fact.place.start < end for start, end in firsts))
    ]


def _first_sources(table: Table) -> set[Source]:
    """A figure's cell has the figure first."""
    return {cell[0] for row in table.sources for cell in row if cell}


def _dynamic(document: Document, extraction: Extraction, facts: Sequence[Fact]) -> Iterator[Table]:
    """A new fact joins the table that has the nearest figure."""
    tables = [table for table in extraction.tables if table.regime == "dynamic"]
    before = [facts_in(table, extraction.facts) for table in tables]
    after = [[fact for fact in own if fact in facts] for own in before] or [[]]
    places = [(fact.place.start, at) for at, own in enumerate(before) for fact in own] or [(0, 0)]
    for fact in (fact for fact in facts if fact not in extraction.facts):
        after[min(places, key=lambda place: abs(place[0] - fact.place.start))[1]].append(fact)
    for at, own in enumerate(after):
        if at < len(tables) and own == before[at]:
            yield tables[at]
        else:
            yield from lay_out(document, [sorted(own, key=lambda fact: fact.place.start)], ["dynamic"])


def _without_rows(table: Table, places: Sequence[Span]) -> Table | None:
    starts = {place.start for place in places}
    kept = [at for at, row in enumerate(table.sources) if starts.isdisjoint(s for cell in row for s, _ in cell)]
    rows, sources = tuple(table.rows[at] for at in kept), tuple(table.sources[at] for at in kept)
    return replace(table, rows=rows, sources=sources) if kept else None


def _has(facts: Iterable[Fact], place: Span | None) -> bool:
    return bool(place and any(fact.place.overlaps(place) for fact in facts))


def _renamed(table: Table, renaming: Renaming) -> Table:
    if table.regime != "dynamic" or _first_sources(table).isdisjoint(
        (each.start, each.end) for each in renaming.places
    ):
        return table
    if renaming.is_title:
        return replace(table, title=renaming.new)
    if renaming.new in table.columns:
        return table
    return replace(table, columns=tuple(renaming.new if name == renaming.old else name for name in table.columns))
