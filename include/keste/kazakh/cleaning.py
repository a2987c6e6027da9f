"""Normalise spelling while keeping a map back to the text as it was given."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from keste.kazakh import lexicon

_CHARACTERS = lexicon.load("characters")
_STANDARD = str.maketrans({odd: plain for plain, odds in _CHARACTERS["standard"].items() for odd in odds})
_TO_CYRILLIC = str.maketrans(_CHARACTERS["lookalikes"]["latin"], _CHARACTERS["lookalikes"]["cyrillic"])

_INVISIBLE = r"\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_SHRINKING = re.compile(rf"[^{_INVISIBLE}\u0300-\u036f][\u0300-\u036f]+|[{_INVISIBLE}\u0300-\u036f]+|\r\n")
_WORD_WITH_LATIN = re.compile(r"(?<![^\W\d_])[Ѐ-ӿ]*[A-Za-zƏəƟɵ][^\W\d_]*")
_CYRILLIC = re.compile(r"[Ѐ-ӿ]+")


@dataclass(frozen=True, slots=True)
class CleanText:
    """`text` is the cleaned `original`; its character i came from `original[starts[i]:ends[i]]`."""

    original: str
    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def to_clean(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def clean(original: str) -> CleanText:
    """Standardise quotes, dashes and spaces, drop invisible characters, and repair letters."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def keep(start: int, end: int) -> None:
        pieces.append(original[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    position = 0
    for match in _SHRINKING.finditer(original):
        keep(position, match.start())
        if letter := _shrunk(match[0]):
            pieces.append(letter)
            starts.append(match.start())
            ends.append(match.end())
        position = match.end()
    keep(position, len(original))
    text = _WORD_WITH_LATIN.sub(_in_one_script, "".join(pieces).translate(_STANDARD))
    return CleanText(original, text, starts, ends)


def as_given(original: str) -> CleanText:
    """No cleaning, but for the one letter that would shift offsets in lower case."""
    return CleanText(original, original.replace("İ", "І"), range(len(original)), range(1, len(original) + 1))


def _shrunk(run: str) -> str:
    if run == "\r\n":
        return "\n"
    first = unicodedata.normalize("NFC", run)[0]  # Marks that compose with nothing are stress marks.
    return "" if _SHRINKING.match(first) else first


def _in_one_script(match: re.Match[str]) -> str:
    """`тeңгe` becomes Cyrillic; `Kaspiдің` and `OPEC` stay as they are."""
    word = match[0]
    repaired = word.translate(_TO_CYRILLIC)
    return repaired if _CYRILLIC.search(word) and _CYRILLIC.fullmatch(repaired) else word
