"""Read the unit of measure that follows an amount. All patterns here expect lower-case text."""

import re
from dataclasses import dataclass

from keste.kazakh import lexicon
from keste.kazakh.suffixes import ENDING, WORD_END

_UNITS = lexicon.load("units")
_WORDS = lexicon.inverted(_UNITS["words"])
_SYMBOLS = lexicon.inverted(_UNITS["symbols"])
PREFIXES: dict[str, str] = _UNITS["prefixes"]

_GAP = r"(?:(?<=млн|лрд|рлн|мың)\.)? {0,2}"
_WORD = re.compile(rf"{_GAP}(?P<unit>{lexicon.any_of(_WORDS)})(?P<suffix>{ENDING})?{WORD_END}")
_SYMBOL = re.compile(
    rf"{_GAP}(?P<unit>{lexicon.any_of(_SYMBOLS)})(?<!{lexicon.any_of(PREFIXES)}(?=\d))"
    rf"(?:(?: ?- ?|(?<=%))(?P<suffix>{ENDING}){WORD_END}|(?<!\w)|{WORD_END}(?!\.[а-я]\b))"
)


@dataclass(frozen=True, slots=True)
class Unit:
    """`text[start:stem_end]` is the unit in dictionary form; `end` takes in its suffix too."""

    code: str
    start: int
    stem_end: int
    end: int
    suffix: str


def read_unit(text: str, start: int) -> Unit | None:
    found = [
        Unit(codes[match["unit"]], *match.span("unit"), match.end(), match["suffix"] or "")
        for pattern, codes in ((_WORD, _WORDS), (_SYMBOL, _SYMBOLS))
        if (match := pattern.match(text, start))
    ]
    return max(found, key=lambda unit: unit.stem_end, default=None)
