"""What a cell claims: a figure, a period, some words, or a term of a closed vocabulary."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from keste.extraction.schema import MARKS, SECTOR_NAMES, STATIC_COLUMNS
from keste.kazakh.cleaning import clean
from keste.kazakh.figure import Figure
from keste.kazakh.grammar import find_figures
from keste.kazakh.periods import find_periods, named_years
from keste.kazakh.terms import is_telling, words_of
from keste.types.fact import ISO_PERIOD

_YEAR = r"(?:1[6-9]|20)\d\d"
ISO = re.compile(rf"(?<![\d.,])(?={_YEAR}){ISO_PERIOD}(?![\d.,])")
_BARE_YEARS = re.compile(rf"{_YEAR}(?: ?[-–] ?{_YEAR})?")
_MARK = "|".join(MARKS.values())
_MARKS = re.compile(rf" \((?:{_MARK})(?:, (?:{_MARK}))?\)$")
_HEADER_UNIT = re.compile(r"[(,] ?([^(),]+)\)?$")
_COUNTING_HEADER = re.compile(r"\b(?:саны|сомасы|көлемі|көрсеткіш)\b", re.IGNORECASE)
_MOST_WORDS_BESIDE_FIGURE = 3


@dataclass(frozen=True)
class Claim:
    """`words` is the cell without its figures and dates. `readings` are its figures, alone and under the header."""

    kind: Literal["empty", "figure", "period", "words", "inferred"]
    text: str = ""
    header: str = ""
    words: str = ""
    readings: tuple[tuple[Figure, ...], ...] = ()
    years: frozenset[int] = frozenset()


def read_claim(cell: str, header: str, published: date | None) -> Claim:
    text, header = _MARKS.sub("", clean(cell).text.strip()), clean(header).text.strip()
    if not any(map(str.isalnum, text)):
        return Claim("empty")
    if header.lower() == STATIC_COLUMNS["sector"].lower() and text in SECTOR_NAMES.values():
        return Claim("inferred", text)
    is_iso = ISO.fullmatch(text) or _BARE_YEARS.fullmatch(text)
    if (is_iso and not (text.isdigit() and _COUNTING_HEADER.search(header))) or re.search(rf"\({ISO.pattern}\)$", text):
        return Claim("period", text, header, years=frozenset(map(int, re.findall(_YEAR, text))))
    figures, periods = find_figures(text, alone=True), find_periods(text)
    words = _without(text, [*periods, *((figure.start, figure.end) for figure in figures)])
    telling = [word for word in words_of(words) if is_telling(word)]
    years = frozenset(named_years(text, published))
    readings = tuple((figure, *_under_header(figure, header)) for figure in figures)
    if figures and (figures[0].start <= 2 or len(telling) <= 1) and len(telling) <= _MOST_WORDS_BESIDE_FIGURE:
        header_years = named_years(header, published) or map(int, re.findall(rf"\b{_YEAR}\b", header))
        return Claim("figure", text, header, words, readings, years or frozenset(header_years))
    if periods and len(telling) <= 2 and not figures:
        return Claim("period", text, header, words, years=years)
    return Claim("words", text, header, words, readings)


def _under_header(figure: Figure, header: str) -> list[Figure]:
    """`2,5` under `Бюджет, млрд теңге` is 2,5 млрд теңге."""
    unit = None if figure.unit_word else _HEADER_UNIT.search(header)
    return find_figures(f"{figure.label} {unit[1]}")[:1] if unit else []


def _without(text: str, ranges: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in ranges:
        letters[start:end] = " " * (end - start)
    return "".join(letters)
