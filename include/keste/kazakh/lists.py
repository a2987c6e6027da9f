"""Figures that are read together: lists that share a unit, and `from A to B`. Expects lower-case text."""

import re
from dataclasses import replace
from decimal import Decimal

from keste.kazakh import lexicon
from keste.kazakh.change import tells_of_change
from keste.kazakh.figure import Figure
from keste.kazakh.suffixes import ABLATIVE, DATIVE, POSSESSED

_LIST_GAP = re.compile(r"(?:,| және| [мбп]ен| немесе| не)(?: [^\s\d]+){0,5} ?")
_LIST_BREAK = re.compile(lexicon.words(lexicon.load("cues")["list_breaks"]))
_FROM_TO_GAP = re.compile(r" (?:_+ |\w+(?:[ыі]на|[ыі]не) )?")  # A masked date or `күніне` may stand between.
_SPAN_END = re.compile(r" (?:дейін|аралығ|арасы)")
_LARGEST_RATIO_IN_LIST = 50
CURRENCIES = ("KZT", "USD", "EUR", "RUB")


def read_together(text: str, figures: list[Figure]) -> list[Figure]:
    joined: list[Figure] = []
    for figure in _with_shared_units(text, figures):
        if joined and _is_from_to(text, joined[-1], figure):
            joined[-1:] = _from_to(text, joined[-1], figure)
        elif joined and text[joined[-1].end : figure.start] in ("-", "–") and not joined[-1].suffix:  # `10%-15%`
            joined[-1:] = _spanning(joined[-1], figure) or [joined[-1], figure]
        else:
            joined.append(figure)
    return joined


def scaled_like(number: Decimal, own_scale: int, neighbour: Decimal, scale: int) -> Decimal:
    """Lend a neighbour's scale where that brings the two closer: `350–420 мың`, but not `500-ден 2 мыңға`."""
    return number * scale if own_scale == 1 and number * number * scale < neighbour * neighbour else number


def _with_shared_units(text: str, figures: list[Figure]) -> list[Figure]:
    """Lend units and scales along lists: back from the last member, then on from the first."""
    for at in reversed(range(len(figures) - 1)):
        figure, after = figures[at], figures[at + 1]
        in_same_case = figure.suffix == "" or (
            re.fullmatch(DATIVE, figure.suffix) and re.fullmatch(DATIVE, after.suffix)
        )
        if _is_from_to(text, figure, after) or (in_same_case and _is_list_gap(text, figure, after)):
            figures[at] = _borrowing(figure, after)
    for at in range(1, len(figures)):
        before, figure = figures[at - 1], figures[at]
        if not figure.suffix and text[figure.end : figure.end + 1] in ",.;" and _is_list_gap(text, before, figure):
            figures[at] = _borrowing(figure, before)
        elif figure.scale > 1000 and re.fullmatch(POSSESSED, figure.suffix) and before.unit in CURRENCIES:
            figures[at] = _borrowing(figure, before)  # `40 млрд теңге, оның 15 миллиарды`
    return figures


def _is_list_gap(text: str, left: Figure, right: Figure) -> bool:
    gap = text[left.end : right.start]
    return bool(_LIST_GAP.fullmatch(gap)) and not _LIST_BREAK.search(gap)


def _borrowing(figure: Figure, lender: Figure) -> Figure:
    if figure.unit_word or figure.unit != "count" or lender.unit == "rank":
        return figure
    number = scaled_like(figure.number, figure.scale, lender.number, lender.scale)
    smaller, larger = sorted((abs(number), abs(lender.number)))
    may_be_a_count = figure.scale == 1 and not figure.number % 1
    if may_be_a_count and larger > smaller * _LARGEST_RATIO_IN_LIST:
        return figure
    if number != figure.number:
        high = figure.high and figure.high * lender.scale
        figure = replace(figure, number=number, high=high, scale=lender.scale, scale_word=lender.scale_word)
    return replace(figure, unit=lender.unit, unit_word=lender.unit_word)


def _is_from_to(text: str, left: Figure, right: Figure) -> bool:
    in_cases = re.fullmatch(ABLATIVE, left.suffix) and re.fullmatch(f"{DATIVE}|", right.suffix)
    return bool(in_cases and _FROM_TO_GAP.fullmatch(text, left.end, right.start))


def _from_to(text: str, low: Figure, high: Figure) -> list[Figure]:
    """One range for a span; two exact figures for a change."""
    is_aside = text.endswith("(", 0, low.start) and tells_of_change(text, max(0, low.start - 20))  # `өсті (5-тен 9-ға)`
    is_span = _SPAN_END.match(text, high.end) and not (is_aside or tells_of_change(text, high.end))
    if is_span and (spanning := _spanning(low, high)):
        return spanning
    low = replace(low, is_former=low.unit == high.unit and not low.bound)
    return [low, replace(high, bound=None) if high.bound == "under" else high]


def _spanning(low: Figure, high: Figure) -> list[Figure]:
    """The two as one range, if they can be."""
    if low.unit != high.unit or low.number >= high.number or low.high or high.high:
        return []
    digits = f"{low.digits} {'' if low.scale == high.scale else low.scale_word}".strip() + f"–{high.digits}"
    return [replace(high, start=low.start, number=low.number, high=high.number, digits=digits, bound=None)]
