"""Whether a figure belongs to the subject and the year that its row gives it."""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence

from keste.extraction.verification.evidence import Evidence, YearMention
from keste.kazakh.figure import Figure

_IN_TURN = re.compile(r"тиісінше|сәйкесінше")  # "respectively": the order of words no longer says whose is whose.
_REACH = 600  # characters
_NEAREST_FIGURES = 12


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
        and not _is_in_turn(evidence, figure)
        and not any(min(mention.years) <= year <= max(mention.years) for mention in own for year in years)
    )


def misplaced_words(
    evidence: Evidence, figure: Figure, labels: frozenset[str], header: frozenset[str], row_figures: Collection[Figure]
) -> frozenset[str]:
    """The keys of the row's words that belong to another figure, if the row fits that one better.

    In `Алматыда 5 мектеп, Астанада 7 мектеп салынды`, a row of Алматы, мектеп and 7 is wrong: all of its words that
    stand by 7 stand by 5 too, Алматы stands by 5 alone, and 7 has a word in that place which the row leaves out.
    """
    own, row = evidence.clause(figure), labels | header
    if _is_in_turn(evidence, figure):
        return frozenset()
    for other in _neighbours(evidence, figure):
        rival = evidence.clause(other)
        if (
            other in row_figures
            or not row & (own.before | own.after) <= rival.before | (rival.after or own.after) | rival.shared
        ):
            continue
        lacking = row - own.before - own.after - own.shared
        if not _share_sentence(evidence, figure, other):
            lacking &= labels  # A header names a whole class of things, which an earlier sentence may have introduced.
        for theirs, ours in ((rival.before, own.before), (rival.after, own.after)):
            if lacking & theirs and ours - row - theirs and _is_like_for_like(evidence, lacking & theirs, ours - row):
                return lacking & theirs
    return frozenset()


def _is_like_for_like(evidence: Evidence, lacking: frozenset[str], strangers: frozenset[str]) -> bool:
    """A name holds for the figures after it until another name takes its place."""
    return not lacking <= evidence.name_keys or bool(strangers & evidence.name_keys)


def _share_sentence(evidence: Evidence, one: Figure, other: Figure) -> bool:
    return evidence.document.sentence_at(one.start) is evidence.document.sentence_at(other.start)


def _is_in_turn(evidence: Evidence, figure: Figure) -> bool:
    start = max(evidence.document.sentence_at(figure.start).start, figure.start - _REACH)
    return bool(_IN_TURN.search(evidence.document.text, start, figure.start))


def _neighbours(evidence: Evidence, figure: Figure) -> Sequence[Figure]:
    figures = evidence.document.figures
    at = bisect_left(figures, figure.start, key=lambda other: other.start)
    near = figures[max(0, at - _NEAREST_FIGURES) : at] + figures[at + 1 : at + 1 + _NEAREST_FIGURES]
    return [other for other in near if other.unit == figure.unit and abs(other.start - figure.start) < _REACH]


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
