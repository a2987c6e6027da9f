"""Verify an engine's facts, cell by cell."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import isclose

from keste.extraction.document import Document
from keste.extraction.verification.cells import NO_SUCH_FIGURE, NOT_IN_TEXT
from keste.extraction.verification.claims import Claim, words_claim
from keste.extraction.verification.conflicts import find_conflict
from keste.extraction.verification.evidence import Evidence
from keste.kazakh.periods import named_years
from keste.types.fact import Fact, Span
from keste.types.table import Removal

NO_SUBJECT = "the text does not say what the figure is"
IN_TEASER = "it stands in the headline of another story"
PIECE = "part of the subject"

_FIELDS = ("value", "subject", "event", "period", "scope")
_ESSENTIAL = ("value", "subject")


def verify_facts(document: Document, facts: Iterable[Fact]) -> tuple[list[Fact], list[Removal]]:
    """A fact loses each field that the text does not support, and goes altogether with its value or subject."""
    evidence = Evidence(document)
    teased = (
        document.value(figure) for sentence in document.sentences if sentence.is_teaser for figure in sentence.figures
    )
    kept, removed = [], [Removal("value", value.text, value, IN_TEASER) for value in teased]
    for fact in facts:
        while fault := next(_faults(document, evidence, fact), None):
            field, reason = fault
            if field == "subject" and (trimmed := _without_a_piece(document, evidence, fact)):
                gone = " ".join(piece.text for piece in fact.subject if piece not in trimmed.subject)
                removed.append(Removal(PIECE, gone, fact.value, reason))
                fact = trimmed
                continue
            text = " ".join(span.text for span in _spans(fact, field))
            removed.append(Removal(field, text, fact.value, reason))
            if field in _ESSENTIAL:
                break
            fact = replace(fact, **{field: None})  # type: ignore[arg-type]
        else:
            kept.append(fact)
    return kept, removed


def _without_a_piece(document: Document, evidence: Evidence, fact: Fact) -> Fact | None:
    """The fact less the one piece of its subject that is at fault, if there is such a piece."""
    for piece in fact.subject:
        trimmed = replace(fact, subject=tuple(other for other in fact.subject if other != piece))
        if not any(field in _ESSENTIAL for field, _ in _faults(document, evidence, trimmed)):
            return trimmed
    return None


def _faults(document: Document, evidence: Evidence, fact: Fact) -> Iterator[tuple[str, str]]:
    for field in _FIELDS:
        if not all(span.quotes(document.article.text) for span in _spans(fact, field)):
            yield field, NOT_IN_TEXT
    if not fact.subject:
        yield "subject", NO_SUBJECT
    if not fact.value:
        return
    figure = document.figure_of(fact.value)
    if not figure or not isclose(document.value(figure, is_fall=fact.kind == "down").number, fact.value.number):
        yield "value", NO_SUCH_FIGURE
    elif conflict := find_conflict(evidence, [_claim(document, fact, field) for field in _FIELDS], 0, figure):
        yield _FIELDS[conflict.column], conflict.reason


def _claim(document: Document, fact: Fact, field: str) -> Claim:
    text = " ".join(map(document.cleaned, _spans(fact, field)))
    if field == "period":
        years = frozenset(named_years(text, document.article.published))
        return Claim("period", text, words=text, years=years, iso=fact.period.iso if fact.period else None)
    if field == "value":
        return Claim("figure", text)
    return words_claim(text, text) if field == "event" else Claim("words", text, words=text)


def _spans(fact: Fact, field: str) -> tuple[Span, ...]:
    spans = getattr(fact, field)
    return spans if isinstance(spans, tuple) else (spans,) if spans else ()
