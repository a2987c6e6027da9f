"""A fact that an article states twice is one fact."""

from collections import defaultdict
from collections.abc import Iterable

from keste.extraction.document import Document
from keste.kazakh.forms import is_negative
from keste.kazakh.terms import PLAIN_VERBS, exact_keys, keys, overlap, words_of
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
    def said(*spans: Span | None) -> frozenset[str]:
        return exact_keys(" ".join(document.cleaned(span) for span in spans if span))

    if first.value and second.value and document.sentence_of(first.value) is document.sentence_of(second.value):
        return False
    first_period, second_period = (fact.period and (fact.period.iso or said(fact.period)) for fact in (first, second))
    if second_period not in (None, first_period) or (second.scope and said(first.scope) != said(second.scope)):
        return False
    subject, again = said(*first.subject), said(*second.subject)
    verbs = [document.cleaned(fact.event) if fact.event else "" for fact in (first, second)]
    if len({any(map(is_negative, words_of(verb))) for verb in verbs}) > 1:
        return False
    earlier, later = (keys(verb) - PLAIN_VERBS for verb in verbs)
    if again <= subject and overlap(earlier, later) >= _SIMILAR:
        return True
    digits = str(first.value.number if first.value else "").replace(".", "").strip("0")
    events_fit = not earlier or not later or overlap(earlier, later) >= _SIMILAR
    # `қайтыс болғандардың саны`, and later `адам қайтыс болған`: one's verb is in the other's subject.
    is_retold = bool(later) and later <= keys(" ".join(map(document.cleaned, first.subject)))
    return len(digits) >= _DISTINCTIVE_DIGITS and (is_retold or (events_fit and (subject <= again or again <= subject)))
