"""Whether a figure belongs to the time that its row gives it."""

from bisect import bisect_left
from collections.abc import Collection

from keste.extraction.verification.attribution import in_turn
from keste.extraction.verification.evidence import Evidence, YearMention
from keste.kazakh.figure import Figure
from keste.kazakh.iso import months_of
from keste.kazakh.periods import find_periods, to_iso

_REACH = 600  # characters
_ANY_YEAR = 2000


def has_other_months(evidence: Evidence, figure: Figure, iso: str) -> bool:
    """Whether the figure's own clause names months or a quarter, and none of those of the period."""
    clause = evidence.clause(figure)
    words = evidence.document.text[clause.start : figure.start]
    own = to_iso(words, None, year=_ANY_YEAR) if find_periods(words) and "салыстыр" not in words else None
    if not own or in_turn(evidence, figure):
        return False
    (first, last), (own_first, own_last) = months_of(iso), months_of(own)
    return last < own_first or own_last < first


def has_other_year(evidence: Evidence, figure: Figure, years: Collection[int]) -> bool:
    """Whether the text dates the figure, and to none of these years."""
    sentence = evidence.document.sentence_at(figure.start)
    at = bisect_left(evidence.years, figure.start, key=lambda mention: mention.start)
    before = [m for m in evidence.years[max(0, at - 4) : at] if m.start >= sentence.start]
    after = [m for m in evidence.years[at : at + 2] if m.end <= evidence.clause(figure).end]
    own = _undivided(evidence, before) + after
    if not own and not sentence.periods:
        own = _carried(evidence, at, sentence.index)
    return (
        bool(own)
        and not in_turn(evidence, figure)
        and not any(min(mention.years) <= year <= max(mention.years) for mention in own for year in years)
    )


def _undivided(evidence: Evidence, before: list[YearMention]) -> list[YearMention]:
    """The last years named before a figure, back to where another figure claims the earlier ones."""
    figures = evidence.document.figures
    for at in reversed(range(1, len(before))):
        first_after = bisect_left(figures, before[at - 1].end, key=lambda figure: figure.start)
        if first_after < len(figures) and figures[first_after].start < before[at].start:
            return before[at:]
    return before


def _carried(evidence: Evidence, at: int, sentence: int) -> list[YearMention]:
    """The years of the last few sentences, where the one just before names any."""
    earlier = evidence.years[max(0, at - 4) : at]
    is_fresh = earlier and evidence.document.sentence_at(earlier[-1].start).index == sentence - 1
    return [mention for mention in earlier if earlier[-1].start - mention.start < _REACH] if is_fresh else []
