"""Text-Tuple-Table: what its first two steps give, and how the teachers' tuples are integrated."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from keste.extraction.document import Document
from keste.extraction.repeats import without_repeats
from keste.extraction.verification.facts import verify_facts
from keste.kazakh.terms import keys, overlap
from keste.types.fact import Fact, Span
from keste.types.table import Extraction, Removal

_SAME_WORDS = 0.5


@dataclass(frozen=True)
class Dispute:
    """A figure that only one teacher takes for a fact, or that the `other` reads differently."""

    place: Span
    other: Fact | None = None


@dataclass(frozen=True)
class Integrated:
    """`unscored` are figures that are no facts only because they are repeats, or were removed."""

    facts: list[Fact]
    disputes: list[Dispute] = field(default_factory=list)
    removed: list[Removal] = field(default_factory=list)
    unscored: list[Span] = field(default_factory=list)
    themes: list[list[Fact]] = field(default_factory=list)


def integrate(document: Document, teachers: Sequence[Extraction]) -> Integrated:
    """Where two teachers differ, the first one's reading stands until a reviewer decides."""
    first, *others = ({fact.place.start: fact for fact in teacher.facts if fact.value} for teacher in teachers)
    second = others[0] if others else first
    proposed = [fact for _, fact in sorted((second | first).items())]
    verified, removed = verify_facts(document, proposed)
    facts = without_repeats(document, verified)
    disputes = [
        Dispute(_plain(fact.place), second.get(at) if at in first else None)
        for fact in facts
        if not _agree(document, first.get(at := fact.place.start), second.get(at))
    ]
    removed = list(dict.fromkeys([*(removal for teacher in teachers for removal in teacher.removed), *removed]))
    passed_over = [
        *(v for t in teachers for v in t.repeats),
        *(r.figure for r in removed),
        *(f.value for f in proposed),
    ]
    kept = {fact.place.start for fact in facts}
    unscored = dict.fromkeys(_plain(value) for value in passed_over if value and value.start not in kept)
    return Integrated(facts, disputes, removed, list(unscored))


def _agree(document: Document, one: Fact | None, other: Fact | None) -> bool:
    if not one or not other:
        return False
    words = (keys(" ".join(document.cleaned(s) for s in (*fact.subject, fact.event) if s)) for fact in (one, other))
    isos = {fact.period.iso for fact in (one, other) if fact.period and fact.period.iso}
    return overlap(*words) >= _SAME_WORDS and one.status == other.status and len(isos) < 2


def _plain(span: Span) -> Span:
    return Span(span.text, span.start, span.end)
