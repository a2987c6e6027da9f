"""What a cell claims: a figure, a period, some words, or a term of a closed vocabulary."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal

from keste.extraction.schema import MARKS, SECTOR_NAMES, STATIC_COLUMNS
from keste.kazakh.change import verb_direction
from keste.kazakh.cleaning import clean
from keste.kazakh.figure import Figure
from keste.kazakh.grammar import find_figures
from keste.kazakh.periods import find_periods, named_years, to_iso
from keste.kazakh.terms import is_telling, words_of
from keste.types.fact import ISO_PERIOD

_YEAR = r"(?:1[6-9]|20)\d\d"
_ISO_CELL = re.compile(
    rf"^(?={_YEAR})(?:(?P<alone>{ISO_PERIOD})|{_YEAR} ?[-–] ?{_YEAR})$|\((?={_YEAR})(?P<after>{ISO_PERIOD})\)$"
)
_MARK = "|".join(MARKS.values())
_MARKS = re.compile(rf" \((?:{_MARK})(?:, (?:{_MARK}))?\)$")
_UNIT_START = re.compile(r"^|[(,] ?| ")
_SURE_UNITS = ("KZT", "USD", "EUR", "RUB", "%")
_SIGN_BOUNDS = {">": "over", "≥": "over", "<": "under", "≤": "under"}
_WAYS: tuple[Literal["up", "down"], ...] = ("up", "down")
_SIGN_DIRECTIONS: dict[str, Literal["up", "down"]] = {"+": "up", "-": "down", "−": "down"}
_NOT_GIVEN = ("n/a", "null", "none", "белгісіз", "көрсетілмеген", "дерек жоқ")
_NUMBERING = ("№", "#", "Р/с", "No")
_MOST_WORDS_BESIDE_FIGURE = 3


@dataclass(frozen=True)
class Claim:
    """`words` is the cell without its figures and dates. `readings` are its figures, with any unit in the header."""

    kind: Literal["empty", "figure", "period", "words", "inferred"]
    text: str = ""
    header: str = ""
    words: str = ""
    readings: tuple[Figure, ...] = ()
    years: frozenset[int] = frozenset()
    iso: str | None = None
    bound: str | None = None
    direction: Literal["up", "down"] | None = None


def read_claim(cell: str, header: str, published: date | None) -> Claim:
    marked, header = clean(cell).text.strip(), clean(header).text.strip()
    text = without_marks(marked)
    is_row_number = header in _NUMBERING and text.rstrip(".").isdigit()
    if is_row_number or text.lower() in _NOT_GIVEN or not any(map(str.isalnum, text)):
        return Claim("empty")
    if header.lower() == STATIC_COLUMNS["sector"].lower() and text in SECTOR_NAMES.values():
        return Claim("inferred", text)
    figures, periods = find_figures(text, alone=True), find_periods(text)
    if not figures and re.fullmatch(r"\w+[ае]у", text):  # `жетеу` is the dictionary form of `жетеуі`.
        figures = find_figures(text + ("і" if text[-2] == "е" else "ы"), alone=True)
    readings = tuple(_under_header(figure, header) for figure in figures)
    if written := _ISO_CELL.search(text):  # A bare year keeps its reading as a figure, in case the text has it so.
        years = frozenset(map(int, re.findall(_YEAR, text)))
        return Claim(
            "period", text, header, "", readings if text.isdigit() else (), years, written["alone"] or written["after"]
        )
    words = _without(text, [*periods, *((figure.start, figure.end) for figure in figures)])
    telling = [word for word in words_of(words) if is_telling(word)]
    years = frozenset(named_years(text, published) if periods else ())
    if figures and (figures[0].start <= 2 or len(telling) <= 1) and len(telling) <= _MOST_WORDS_BESIDE_FIGURE:
        header_years, iso = _time_in(header, published)
        bound = _SIGN_BOUNDS.get(text[0]) or figures[0].bound
        direction = _SIGN_DIRECTIONS.get(text[0]) or next(
            (way for way in _WAYS if MARKS[way] in marked[len(text) :]), None
        )
        return Claim("figure", text, header, words, readings, years or header_years, iso, bound, direction)
    if periods and len(telling) <= 2 and not figures:
        return Claim("period", text, header, words, years=years, iso=to_iso(text, published))
    return words_claim(text, words, readings)


def without_marks(cell: str) -> str:
    return _MARKS.sub("", cell)


def words_claim(text: str, words: str, readings: tuple[Figure, ...] = ()) -> Claim:
    return Claim("words", text, words=words, readings=readings, direction=verb_direction(text.lower()))


def _under_header(figure: Figure, header: str) -> Figure:
    """`2,5` under `Бюджет, млрд теңге` is 2,5 млрд теңге."""
    unit = None if figure.unit_word else _unit_in(header)
    return next(iter(find_figures(f"{figure.label} {unit}", alone=True)), figure) if unit else figure


@lru_cache(maxsize=1000)
def _unit_in(header: str) -> str | None:
    for start in _UNIT_START.finditer(header):
        for read in find_figures(f"7 {header[start.end() :]}")[:1]:
            is_set_off = start[0].strip() and read.unit != "count"  # `Жыл сайынғы` names no unit; `Мерзімі, жыл` does.
            if is_set_off or read.scale > 1 or read.unit in _SURE_UNITS:
                return header[start.end() :]
    return None


@lru_cache(maxsize=1000)
def _time_in(header: str, published: date | None) -> tuple[frozenset[int], str | None]:
    years = named_years(header, published) or map(int, re.findall(rf"\b{_YEAR}\b", header))
    return frozenset(years), to_iso(header, published)


def _without(text: str, ranges: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in ranges:
        letters[start:end] = " " * (end - start)
    return "".join(letters)
