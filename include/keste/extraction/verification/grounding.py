"""Find where the text says what a cell claims."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from keste.extraction.schema import MONEY_NOUN
from keste.extraction.verification.claims import Claim
from keste.extraction.verification.evidence import Evidence, Word
from keste.extraction.verification.quotations import find_quotation
from keste.kazakh.change import direction_of
from keste.kazakh.figure import Figure
from keste.kazakh.forms import is_negative
from keste.kazakh.sentences import Range
from keste.kazakh.suffixes import ABLATIVE
from keste.kazakh.terms import telling_words

_PHRASE_REACH = 200  # characters
_FROM_TO = re.compile(rf"{ABLATIVE} ")  # The text itself gives these ends one by one.
_RANGE_END = re.compile(r"\bең\b|мин|макс|төмен|жоғар|бастап|дейін", re.IGNORECASE)


def ground_figure(evidence: Evidence, claim: Claim) -> list[Figure]:
    """Each place that states the cell's first figure, provided that the text has its other figures too."""
    places = [_places(evidence, claim, claimed) for claimed in claim.readings]
    return places[0] if places and all(places) else []


def ground_period(evidence: Evidence, claim: Claim, near: int) -> Range | None:
    if claim.iso in evidence.dates:
        return evidence.dates[claim.iso]
    if re.fullmatch(r"\d{4}(?:\D+\d{4})?", claim.text):
        named = [m for m in evidence.years if claim.years <= m.years]
        return min(((m.start, m.end) for m in named), key=lambda span: abs(span[0] - near), default=None)
    return ground_words(evidence, Claim("words", claim.text, words=claim.text), near)


def ground_words(evidence: Evidence, claim: Claim, near: int) -> Range | None:
    """Every number must be in the text, and every telling word, in any inflection but with the same polarity."""
    has_figures = bool(ground_figure(evidence, claim))
    if not has_figures and any(each.unit_word or not each.digits.isdigit() for each in claim.readings):
        return None
    mentions = [
        [
            mention
            for mention in mentions_around(evidence.mentions(word), near)
            if is_negative(mention.text) == is_negative(word)
        ]
        for word in telling_words(claim.words.removesuffix(f" {MONEY_NOUN}"))
    ]
    for digits in re.findall(r"\d+", claim.text) if not has_figures else ():
        found = re.finditer(rf"(?<!\d){digits}(?!\d)", evidence.document.text)
        mentions.append(mentions_around([Word(*match.span(), digits) for match in found], near))
    if not mentions:  # `бар` is only a function word, and must stand there as it is.
        quoted = find_quotation(evidence.document, claim.text, near)
        return evidence.document.range(quoted) if quoted else None
    if not all(mentions):
        return None
    rarest = min(mentions, key=len)
    anchor = min(rarest, key=lambda word: abs(word.start - near))
    nearest = [min(words, key=lambda word: abs(word.start - anchor.start)) for words in mentions]
    together = [word for word in nearest if abs(word.start - anchor.start) < _PHRASE_REACH]
    return min(word.start for word in together), max(word.end for word in together)


def mentions_around(mentions: Sequence[Word], near: int) -> list[Word]:
    at = bisect_left(mentions, near, key=lambda word: word.start)
    return list(mentions[max(0, at - 10) : at + 10])


def _places(evidence: Evidence, claim: Claim, claimed: Figure) -> list[Figure]:
    checks = (_units_agree, _extents_agree, _signs_agree)
    return [
        figure
        for figure in evidence.figures(claimed.number)
        if all(check(evidence, claim, claimed, figure) for check in checks)
    ]


def _signs_agree(evidence: Evidence, claim: Claim, claimed: Figure, figure: Figure) -> bool:
    """A minus on one side may be a word of falling on the other: `-4%` and `4%-ға азайды`."""
    if (claimed.number < 0) == (figure.number < 0):
        return True
    return direction_of(claim.header.lower() if figure.number < 0 else evidence.rest_of_sentence(figure)) == "down"


def _units_agree(evidence: Evidence, claim: Claim, claimed: Figure, figure: Figure) -> bool:
    """A cell may leave its unit out. It may add one that the text uses elsewhere, unless a noun is counted."""
    if claimed.unit in (figure.unit, "count") or figure.unit_word.lower() == claimed.unit_word.lower() != "":
        return True
    counts_noun = (
        figure.scale == 1
        and not figure.suffix
        and re.match(r" [^\W\d]", evidence.document.text[figure.end : figure.end + 2])
    )
    return figure.unit == "count" and not counts_noun and claimed.unit in evidence.units


def _extents_agree(evidence: Evidence, claim: Claim, claimed: Figure, figure: Figure) -> bool:
    """A cell may leave a bound out, but not add one. One end of a range must be marked as an end."""
    if figure.high and not claimed.high:
        is_marked = claim.bound == ("over" if claimed.number == figure.number else "under") or _RANGE_END.search(
            claim.header
        )
        return bool(is_marked or _FROM_TO.search(evidence.document.text, figure.start, figure.end))
    return claimed.high == figure.high and claim.bound in (None, "about", figure.bound)
