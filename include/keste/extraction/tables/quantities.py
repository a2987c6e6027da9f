"""The figure that a cell holds, in a Kazakh, Russian or English table."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from keste.extraction.verification.claims import without_marks
from keste.kazakh import lexicon
from keste.kazakh.cleaning import clean
from keste.kazakh.dates import read_date
from keste.kazakh.grammar import find_figures
from keste.kazakh.language import Language
from keste.kazakh.units import PREFIXES

_FOREIGN = lexicon.load("foreign")
_IN_KAZAKH = [
    (re.compile(rf"(?<![^\W\d]){lexicon.words(words)[2:]}\.?", re.IGNORECASE), own)
    for own, words in _FOREIGN["amounts"].items()
]
_SHORT_SCALES = {"k": " мың", "K": " мың", "M": " млн", "B": " млрд"}
_OTHER_UNIT = re.compile(rf"[£¥]|(?<![^\W\d]){lexicon.words(_FOREIGN['other_units'])[2:]}", re.IGNORECASE)
_ABOUT_TIME = re.compile(lexicon.words(_FOREIGN["times"]), re.IGNORECASE)
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
_YEAR = re.compile(r"(1[6-9]\d\d|20\d\d)(?: ?(?:жыл\w*|ж\.|год\w*|г\.))?")
_DATE = re.compile(r"\d{4}[-/]\d\d\b|\d\d?[./]\d\d?[./]\d\d|\d\d? [^\W\d]+,? \d{4}$")
_PLAIN = re.compile(r"(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})(?:[eE][-+]?\d\d?)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+(?:[.,]\d\d?)?")
_NEGATIVE = re.compile(r"[-−–] ?(?P<a>[$€₸]?[\d.].*)|(?P<sign>[$€₸])[-−](?P<b>\d.*)|\((?P<c>[$€₸]?[\d,. ]+)\)")
_OPENING = re.compile(rf"[£¥]?|{lexicon.words(_FOREIGN['opening'])} ", re.IGNORECASE)
_SET_OFF = re.compile(r"(?:^|[,|(] ?)(?:in |в )?([^\d,|()]+)\)?$")
_SIGNS = "≥≤≈<>~"
_LONGEST = 120  # characters
# A unit, and how many of the one that it is measured in here.
_CONVERTED = {"kg": ("t", "0.001"), "m": ("km", "0.001"), "m2": ("ha", "0.0001"), "l": ("m3", "0.001")}


@dataclass(frozen=True)
class Quantity:
    """`number` has its scale multiplied out. Two can be compared or added, by `size`, if they have one `measure`."""

    number: Decimal
    unit: str = "count"
    unit_word: str = ""
    scale: int = 1
    is_exact: bool = True
    high: Decimal | None = None  # the upper end of a range

    @property
    def measure(self) -> str:
        return _CONVERTED[self.unit][0] if self.unit in _CONVERTED else self.unit

    @property
    def size(self) -> Decimal:
        return self._in_measure(self.number)

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        """To sort by: `15–25` is above `15–20`."""
        return self.size, self._in_measure(self.number if self.high is None else self.high)

    @property
    def is_time(self) -> bool:
        return self.unit in ("clock", "date", "calendar year")

    def _in_measure(self, number: Decimal) -> Decimal:
        return number * Decimal(_CONVERTED[self.unit][1]) if self.unit in _CONVERTED else number


@dataclass(frozen=True)
class Column:
    """How a column's cells are read. A bare number is in its `unit`, and `grouping` is the mark between thousands."""

    language: Language
    unit: Quantity | None = None
    grouping: str = ""
    has_years: bool = False


def column_alone(language: Language) -> Column:
    """For a figure that stands in no table."""
    return Column(language, grouping="," if language == "en" else "")


def column_under(header: str, language: Language, grouping: str, title_unit: Quantity | None = None) -> Column:
    is_counted = re.search(lexicon.words(_FOREIGN["counting"]), header, re.IGNORECASE)
    unit = unit_named(header, language) or (None if is_counted else title_unit)
    return Column(language, unit, grouping, bool(_ABOUT_TIME.fullmatch(header.strip())))


@lru_cache(maxsize=2000)
def unit_named(heading: str, language: Language) -> Quantity | None:
    """One of the unit that is set off at its end: `Бюджет, млн теңге`, but not `100 мың адамға шаққанда`."""
    if heading.rstrip().endswith("%") and not re.search(r"\d ?%", heading):
        return Quantity(Decimal(1), "%", "%")
    if not (tail := _SET_OFF.search(heading.strip())):
        return None
    sign = next((sign for sign in PREFIXES if sign in tail[1]), "")
    words = _in_kazakh(tail[1].replace(sign, "") if sign else tail[1], language)
    figure = next(iter(find_figures(f"{sign}7 {words}".strip(), alone=True)), None)
    is_alone = tail.start() == 0 and figure and figure.unit in ("year", "month", "day")
    if (
        not figure
        or figure.unit == "rank"
        or is_alone
        or len(words.split()) > 3
        or (figure.unit == "count" and figure.scale == 1)
    ):
        return None
    return Quantity(Decimal(figure.scale), _unit_of(figure.unit, figure.unit_word), figure.unit_word, figure.scale)


@lru_cache(maxsize=50_000)
def read_quantity(cell: str, column: Column) -> Quantity | None:
    """None unless the cell opens with its one figure."""
    text = cell if cell.isascii() else without_marks(clean(cell).text)
    bare = text.strip().lstrip(_SIGNS + "+ ")
    if not bare or len(bare) > _LONGEST:
        return None
    if _DATE.match(bare) or _CLOCK.fullmatch(bare) or (_YEAR.fullmatch(bare) and (column.has_years or bare[4:])):
        return _time(bare)
    if negative := _NEGATIVE.fullmatch(bare):
        bare = (negative["sign"] or "") + (negative["a"] or negative["b"] or negative["c"])
    if column.grouping and (column.language == "en" or _GROUPED.fullmatch(bare)):  # `1,275 млрд` is never grouped.
        bare = re.sub(rf"(?<=\d){re.escape(column.grouping)}(?=\d{{3}}(?!\d))", "", bare)
    if not (found := Quantity(Decimal(bare)) if _PLAIN.fullmatch(bare) else _figure(bare, column.language)):
        return None
    if (unit := column.unit) and found.unit == "count":
        scale = unit.scale if found.scale == 1 else 1
        found = replace(
            found, number=found.number * scale, scale=found.scale * scale, unit=unit.unit, unit_word=unit.unit_word
        )
    return replace(
        found,
        number=-found.number if negative else found.number,
        is_exact=found.is_exact and text.strip()[0] not in _SIGNS,
    )


def number_text(number: Decimal, language: Language) -> str:
    """With no needless zeros, and its thousands grouped."""
    text = f"{number.normalize():,f}" if abs(number) >= 10_000 else f"{number.normalize():f}"
    return text if language == "en" else text.replace(",", " ").replace(".", ",")


def quantity_text(size: Decimal, like: Quantity, language: Language) -> str:
    """A size in the scale and unit of another quantity."""
    number = size * (like.number / like.size if like.size else 1) / like.scale
    scale = _FOREIGN["scales"][language].get(str(like.scale), "")
    is_own_word = language == "kk" and like.unit_word[:1] not in PREFIXES
    unit = like.unit_word if is_own_word and like.unit_word else _FOREIGN["units"][language].get(like.unit, "")
    words = " ".join(filter(None, [scale, "%" if like.unit == "%" else unit]))
    return number_text(round(number, 6), language) + (words if words == "%" else f" {words}".rstrip())


def _time(text: str) -> Quantity | None:
    if clock := _CLOCK.fullmatch(text):
        return Quantity(int(clock[1]) + Decimal(clock[2]) / 60, "clock")
    if year := _YEAR.fullmatch(text):
        return Quantity(Decimal(year[1]), "calendar year")
    with suppress(ValueError):
        return Quantity(Decimal(read_date(text).toordinal()), "date")
    return None


def _in_kazakh(text: str, language: Language) -> str:
    for foreign, own in _IN_KAZAKH if language != "kk" else ():
        text = foreign.sub(f" {own}", text)
    return " ".join(text.split())


def _figure(written: str, language: Language) -> Quantity | None:
    text = re.sub(r"(?<=\d)[kKMB]\b", lambda scale: _SHORT_SCALES[scale[0]], _in_kazakh(written, language))
    figures = find_figures(text, alone=True)
    if not figures or (len(figures) > 1 and "(" not in text[: figures[1].start]):
        return None
    figure, opening = figures[0], text[: figures[0].start]
    if not _OPENING.fullmatch(opening) or (
        text[figure.end - 1].isdigit() and text[figure.end : figure.end + 1].isalpha()
    ):
        return None
    if figure.unit == "rank" and "-" not in text:  # `10 орын` is ten places, and `10-орын` the tenth.
        return Quantity(figure.number)
    other = _OTHER_UNIT.search(text) if figure.unit == "count" else None
    unit = _unit_of("other", other[0]) if other else _unit_of(figure.unit, figure.unit_word)
    is_exact = not (figure.bound or figure.high or opening[:1].isalpha())
    return Quantity(figure.number, unit, figure.unit_word, figure.scale, is_exact, figure.high)


def _unit_of(unit: str, word: str) -> str:
    return f"other {word.lower()[:3]}" if unit == "other" else unit
