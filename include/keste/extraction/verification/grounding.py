"""Find where the text says what a cell claims."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from keste.extraction.verification.claims import ISO, Claim
from keste.extraction.verification.evidence import Evidence, Word
from keste.kazakh.figure import Figure
from keste.kazakh.forms import is_negative
from keste.kazakh.periods import to_iso
from keste.kazakh.sentences import Range
from keste.kazakh.terms import telling_words

_PHRASE_REACH = 200  # characters
_SIGN_BOUNDS = {">": "over", "≥": "over", "<": "under", "≤": "under"}


def ground_figure(evidence: Evidence, claim: Claim) -> list[Figure]:
    """Each place that states the cell's first figure, provided that the text has its other figures too."""
    places = [_places(evidence, readings, _SIGN_BOUNDS.get(claim.text[:1])) for readings in claim.readings]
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
    if claim.readings and not ground_figure(evidence, claim):
        return None
    mentions = [
        [
            mention
            for mention in _around(evidence.mentions(word), near)
            if is_negative(mention.text) == is_negative(word)
        ]
        for word in telling_words(claim.words)
    ]
    for digits in re.findall(r"\d+", claim.text) if not claim.readings else ():
        found = re.finditer(rf"(?<!\d){digits}(?!\d)", evidence.document.text)
        mentions.append(_around([Word(*match.span(), digits) for match in found], near))
    if not mentions or not all(mentions):
        return None
    anchor = min(min(mentions, key=len), key=lambda word: abs(word.start - near))
    nearest = [min(words, key=lambda word: abs(word.start - anchor.start)) for words in mentions]
    together = [word for word in nearest if abs(word.start - anchor.start) < _PHRASE_REACH]
    return min(word.start for word in together), max(word.end for word in together)


def _around(mentions: Sequence[Word], near: int) -> list[Word]:
    at = bisect_left(mentions, near, key=lambda word: word.start)
    return list(mentions[max(0, at - 10) : at + 10])


def _places(evidence: Evidence, readings: Sequence[Figure], sign: str | None) -> list[Figure]:
    claimed = readings[-1]  # A unit in the header binds the cell.
    return [figure for figure in evidence.figures(claimed.number) if _states(figure, claimed, sign or claimed.bound)]


def _states(figure: Figure, claimed: Figure, bound: str | None) -> bool:
    """A cell may leave out a unit or a bound, but not give another."""
    same_unit = figure.unit == claimed.unit or "count" in (figure.unit, claimed.unit)
    same_unit = same_unit or figure.unit_word.lower() == claimed.unit_word.lower()
    is_contrary = {bound, figure.bound} == {"over", "under"}
    return same_unit and not is_contrary and claimed.high in (None, figure.high)
