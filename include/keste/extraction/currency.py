"""Writers leave out a currency that is plain from the context: `бағасы 30 мыңнан басталады`."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from keste.extraction.document import Document
from keste.kazakh import lexicon
from keste.kazakh.bounds import bound_after
from keste.kazakh.figure import Figure
from keste.kazakh.forms import case_of, is_verb
from keste.kazakh.lists import CURRENCIES
from keste.types.fact import Span

_PRICED = re.compile(lexicon.words(lexicon.load("cues")["priced"]))
_SPENDING = re.compile(lexicon.words(lexicon.load("cues")["spending"]))
_NEXT_WORD = re.compile(r"\.? ?([^\W\d]+)")
_REACH = 600  # characters
_NEAREST = 6  # figures


def implied_currency(document: Document, figure: Figure, subject: Sequence[Span], event: Span | None) -> str | None:
    """That of the sums nearby, for thousands that count no noun and are a price, a wage, or spent."""
    if figure.unit != "count" or figure.unit_word or figure.number < 1000:
        return None
    if noun := _noun_after(document.text, figure):
        is_money = bool(_PRICED.fullmatch(noun))
    else:
        heads = [document.cleaned(piece).lower().split()[-1] for piece in subject]
        is_money = any(map(_PRICED.fullmatch, heads)) or bool(event and _SPENDING.search(document.cleaned(event)))
    at = bisect_left(document.figures, figure.start, key=lambda other: other.start)
    near = document.figures[max(0, at - _NEAREST) : at + _NEAREST] if is_money else []
    sums = [other.unit for other in near if other.unit in CURRENCIES and abs(other.start - figure.start) < _REACH]
    return max(sums, key=sums.count, default=None)


def _noun_after(text: str, figure: Figure) -> str | None:
    inside = bound_after(text, figure.end, figure.suffix)
    word = _NEXT_WORD.match(text, inside[1] if inside else figure.end) if inside or not figure.suffix else None
    return word[1].lower() if word and not is_verb(word[1]) and case_of(word[1]) != "locative" else None
