"""Find where the text says what a cell claims."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from keste.extraction.verification.claims import ISO, Claim
from keste.extraction.verification.evidence import Evidence, Word
from keste.kazakh.change import direction_of
from keste.kazakh.figure import Figure
from keste.kazakh.forms import is_negative
from keste.kazakh.periods import to_iso
from keste.kazakh.sentences import Range
from keste.kazakh.terms import telling_words

_PHRASE_REACH = 200  # characters
_SIGN_BOUNDS = {">": "over", "≥": "over", "<": "under", "≤": "under"}


def ground_figure(evidence: Evidence, claim: Claim) -> list[Figure]:
    """Each place that states the cell's first figure, provided that the text has its other figures too."""
    places = [_places(evidence, claim, readings[-1]) for readings in claim.readings]
    return places[0] if places and all(places) else []


def ground_period(evidence: Evidence, claim: Claim, near: int) -> Range | None:
    written = ISO.search(claim.text)
    is_iso = written and claim.text.endswith((written[0], f"({written[0]})")) and not claim.words.strip()
    iso = written[0] if written and is_iso else to_iso(claim.text, evidence.document.article.published)
    if iso in evidence.dates:
        return evidence.dates[iso]
    if is_iso and len(claim.years) and re.fullmatch(r"\d{4}(?:\D+\d{4})?", claim.text):
        named = [m for m in evidence.years if claim.years <= m.years]
        return min(((m.start, m.end) for m in named), key=lambda span: abs(span[0] - near), default=None)
    return ground_words(evidence, Claim("words", claim.text, words=claim.text), near)


def ground_words(evidence: Evidence, claim: Claim, near: int) -> Range | None:
    """Every number must be in the text, and every telling word, in any inflection but with the same polarity."""
    has_figures = bool(ground_figure(evidence, claim))
    if not has_figures and any(
        readings[0].unit_word or not readings[0].digits.isdigit() for readings in claim.readings
    ):
        return None
    mentions = [
        [
            mention
            for mention in _around(evidence.mentions(word), near)
            if is_negative(mention.text) == is_negative(word)
        ]
        for word in telling_words(claim.words)
    ]
    for digits in re.findall(r"\d+", claim.text) if not has_figures else ():
        found = re.finditer(rf"(?<!\d){digits}(?!\d)", evidence.document.text)
        mentions.append(_around([Word(*match.span(), digits) for match in found], near))
    if not mentions or not all(mentions):
        return None
    rarest = min(mentions, key=len)
    anchor = min(rarest, key=lambda word: abs(word.start - near))
    nearest = [min(words, key=lambda word: abs(word.start - anchor.start)) for words in mentions]
    together = [word for word in nearest if abs(word.start - anchor.start) < _PHRASE_REACH]
    return min(word.start for word in together), max(word.end for word in together)


def _around(mentions: Sequence[Word], near: int) -> list[Word]:
    at = bisect_left(mentions, near, key=lambda word: word.start)
    return list(mentions[max(0, at - 10) : at + 10])


def _places(evidence: Evidence, claim: Claim, claimed: Figure) -> list[Figure]:
    bound = _SIGN_BOUNDS.get(claim.text[:1]) or claimed.bound
    found = (figure for figure in evidence.figures(claimed.number) if _states(figure, claimed, bound))
    return [figure for figure in found if _signs_agree(evidence, claim, claimed, figure)]


def _signs_agree(evidence: Evidence, claim: Claim, claimed: Figure, figure: Figure) -> bool:
    """A minus on one side may be a word of falling on the other: `-4%` and `4%-ға азайды`."""
    if (claimed.number < 0) == (figure.number < 0):
        return True
    rest = evidence.document.text[
        figure.end : min(evidence.document.sentence_at(figure.start).end, figure.end + _PHRASE_REACH)
    ]
    return direction_of((claim.header if figure.number < 0 else rest).lower()) == "down"


def _states(figure: Figure, claimed: Figure, bound: str | None) -> bool:
    """A cell may leave out a unit or a bound, but not give another."""
    same_unit = figure.unit == claimed.unit or "count" in (figure.unit, claimed.unit)
    same_unit = same_unit or figure.unit_word.lower() == claimed.unit_word.lower()
    is_contrary = {bound, figure.bound} == {"over", "under"}
    return same_unit and not is_contrary and claimed.high in (None, figure.high)
