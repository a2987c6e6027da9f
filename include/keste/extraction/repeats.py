"""A fact that an article states twice is one fact."""

from collections import defaultdict
from collections.abc import Iterable

from keste.extraction.document import Document
from keste.kazakh.terms import keys, overlap
from keste.types.fact import Fact, Span

_SIMILAR = 0.5
# Two figures that agree in so many digits are not equal by chance.
_DISTINCTIVE_DIGITS = 3
_MOST_COMPARED = 50


def without_repeats(document: Document, facts: Iterable[Fact]) -> list[Fact]:
    """The facts in order, each at its first mention."""
    kept: list[Fact] = []
    by_figure: dict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        value = fact.value
        same_figure = by_figure[value and (value.number, value.high, value.unit), fact.kind, fact.status]
        if not any(_repeats(document, earlier, fact) for earlier in same_figure[-_MOST_COMPARED:]):
            same_figure.append(fact)
            kept.append(fact)
    return kept


def _repeats(document: Document, first: Fact, second: Fact) -> bool:
    def phrase(*spans: Span | None) -> str:
        return " ".join(document.cleaned(span) for span in spans if span)

    def agree(one: Span | None, other: Span | None) -> bool:
        return not other or keys(phrase(one)) == keys(phrase(other))

    first_period, second_period = (f.period and (f.period.iso or phrase(f.period).lower()) for f in (first, second))
    if second_period not in (None, first_period) or not agree(first.scope, second.scope):
        return False
    subjects = keys(phrase(*first.subject)), keys(phrase(*second.subject))
    digits = str(first.value.number if first.value else "").replace(".", "").strip("0")
    if len(digits) >= _DISTINCTIVE_DIGITS and (
        subjects[0] <= subjects[1] or subjects[1] <= subjects[0] or _is_retold(document, first, second)
    ):
        return True
    return subjects[1] <= subjects[0] and overlap(keys(phrase(first.event)), keys(phrase(second.event))) >= _SIMILAR


def _is_retold(document: Document, first: Fact, second: Fact) -> bool:
    """`қайтыс болғандардың саны` and later `адам қайтыс болған`: one's verb is in the other's subject."""
    subject, event = " ".join(map(document.cleaned, first.subject)), second.event and document.cleaned(second.event)
    return bool(event) and keys(str(event)) <= keys(subject)
