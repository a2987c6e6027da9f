"""Read one amount, in digits or words, with exact arithmetic. All patterns here expect lower-case text."""

import re
from dataclasses import dataclass
from decimal import Decimal

from keste.kazakh import lexicon
from keste.kazakh.suffixes import ENDING, INFLECTION, WORD_END

_NUMERALS = lexicon.load("numerals")
SCALES: dict[str, int] = _NUMERALS["scale"]
CARDINALS: dict[str, int] = _NUMERALS["cardinal"]
COLLECTIVES: dict[str, int] = _NUMERALS["collective"]
ORDINALS: dict[str, int] = _NUMERALS["ordinal"] | _NUMERALS["roman"]
_COUNTING = CARDINALS | COLLECTIVES

DIGITS = (
    r"[1-9][0-9]{0,2}(?: [0-9]{3}){1,5}(?![0-9])(?:[.,][0-9]+)?"
    r"|[1-9][0-9]{0,2}(?:(?:\.[0-9]{3}){2,5}|(?:,[0-9]{3}){2,5})(?![0-9]|[.,][0-9])"
    r"|[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){1,5}\.[0-9]+|(?:\.[0-9]{3}){1,5},[0-9]{1,2}(?![0-9]))"
    r"|[0-9]+(?:[.,][0-9]+)?"
)
NUMBER_WORD = lexicon.any_of([*_COUNTING, *SCALES, "жарым", "жарты"])

_PART = re.compile(
    rf"(?:(?<=млн|лрд|рлн)\.)? ?(?:(?P<digits>{DIGITS})|(?P<word>{NUMBER_WORD})(?P<suffix>{INFLECTION})?{WORD_END})"
)
_HYPHENATED = re.compile(rf" ?- ?((?:еу|ау)?{ENDING}){WORD_END}| ([дт][ае]н|[ғқ]а|[гк]е){WORD_END}")
_SIZE = re.compile(" " + lexicon.words(lexicon.load("cues")["sizes"]))
_HALF = Decimal("0.5")


@dataclass(frozen=True, slots=True)
class Amount:
    """`text[start:stem_end]` is the amount in dictionary form; `end` takes in its suffix too."""

    number: Decimal
    start: int
    stem_end: int
    end: int
    scale_word: str
    suffix: str

    @property
    def scale(self) -> int:
        return SCALES.get(self.scale_word, 1)


def digits_value(digits: str) -> Decimal:
    """One comma or dot is a decimal mark, unless just three noughts follow it. Of two kinds, the last is."""
    marks = re.findall("[.,]", digits)
    if not marks or (len(set(marks)) == 1 and (len(marks) > 1 or re.fullmatch(r"[1-9]\d{0,2}[.,]000", digits))):
        return Decimal(re.sub("[ .,]", "", digits))
    whole, _, fraction = digits.rpartition(marks[-1])
    return Decimal(f"{re.sub('[ .,]', '', whole)}.{fraction}")


def read_amount(text: str, start: int) -> Amount | None:
    """The longest amount that starts at `start`: `3 млрд 40 млн`, `екі мың үш жүз елу`, `3 жарым`."""
    total, end, stem_end, suffix = _Sum(), start, start, ""
    while not suffix and (part := _PART.match(text, end)):
        is_a_size = (
            end > start and len(part["digits"] or "") == 1 and _SIZE.match(text, part.end())
        )  # `20 мың 5 қабатты үй`
        if is_a_size or not total.add(part["digits"] or part["word"]):
            break
        end, suffix = part.end(), part["suffix"] or ""
        stem_end = end - len(suffix)
    if end == start:
        return None
    if not suffix and (hyphenated := _HYPHENATED.match(text, end)):
        end, suffix = hyphenated.end(), hyphenated[1] or hyphenated[2]
    return Amount(total.closed + total.group, start, stem_end, end, total.scale_word, suffix)


class _Sum:
    """Adds up the parts of an amount, and refuses a part that must start another one."""

    def __init__(self) -> None:
        self.closed = Decimal(0)  # The parts that already have their scale word.
        self.group = Decimal(0)
        self.scale_word = ""
        self._room = 1000  # The next counting word must be smaller than this.
        self._is_open = False
        self._has_digits = False

    def add(self, part: str) -> bool:
        if part in SCALES:
            return self._scale(part)
        if part == "жарым":
            return self._half()
        if part in _COUNTING:
            return self._word(_COUNTING[part])
        number = _HALF if part == "жарты" else digits_value(part)
        if self._is_open or (self.scale_word and number >= SCALES[self.scale_word]):
            return False
        self.group, self._is_open, self._has_digits = number, True, True
        return True

    def _scale(self, word: str) -> bool:
        if self.scale_word and (not self._is_open or self.group * SCALES[word] >= SCALES[self.scale_word]):
            return False
        self.closed += (self.group if self._is_open else 1) * SCALES[word]
        self.group, self.scale_word, self._room, self._is_open = Decimal(0), word, 1000, False
        return True

    def _half(self) -> bool:
        if self._is_open:
            self.group += _HALF
        elif self.scale_word:
            self.closed += _HALF * SCALES[self.scale_word]
        self._room = 0
        return self._is_open or bool(self.scale_word)

    def _word(self, number: int) -> bool:
        if self._has_digits:  # `5 мың үш бөлмелі пәтер`
            return False
        if number == 100 and 0 < self.group < 10:
            self.group *= 100
        elif number < self._room:
            self.group += number
        else:
            return False
        self._room, self._is_open = 10 ** (len(str(number)) - 1), True
        return True
