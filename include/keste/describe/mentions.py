"""Find a table's title, labels and numbers in a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from keste.describe.outline import YEAR
from keste.kazakh import lexicon
from keste.kazakh.forms import foreign_stem, stem
from keste.kazakh.language import Language

_FOREIGN = lexicon.load("foreign")
_SCALES = {word.rstrip("."): int(scale) for own in _FOREIGN["scales"].values() for scale, word in own.items()}
_SCALE = rf"{lexicon.any_of([*_SCALES, 'миллион', 'миллиард'])}"
_SCALES |= {"миллион": 10**6, "миллиард": 10**9}
_DIGITS = {"en": r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?", "other": r"\d{1,3}(?: \d{3}(?!\d))+(?:,\d+)?|\d+(?:[.,]\d+)?"}
_SPELT = {word: at for at, word in enumerate(_FOREIGN["numerals"], 1)} | {
    word: 10 * at for at, word in enumerate(_FOREIGN["tens"], 2)
}
_IN_WORDS = rf"\b{lexicon.any_of(_SPELT)}(?:-{lexicon.any_of(_SPELT)})?(?= per ?cent)"
_TOKENS = {
    kind: re.compile(
        rf"(?P<sign>(?<![\w%)])[-−])?(?P<digits>{digits}|{_IN_WORDS})(?: (?P<scale>{_SCALE})\w*)?"
        r"(?P<percent> ?%| per ?cent\b| процент(?:а|ов)?\b| пайыз\w*)?"
        r"(?:-(?:[ндт][ае]н|[ғгқк][ае])\b)?|(?P<word>[^\W\d_]+)",
        re.IGNORECASE,
    )
    for kind, digits in _DIGITS.items()
}


@dataclass(frozen=True)
class Token:
    """A word by its stem, or a `number` with its scale multiplied out. `step` is the value of its last digit."""

    key: str
    start: int
    number: Decimal | None = None
    step: Decimal = Decimal(1)
    is_percent: bool = False
    is_quoted: bool = False


@dataclass(frozen=True)
class Mention:
    """The `labels` that a run of tokens may stand for, each with its way of naming."""

    tokens: range
    labels: frozenset[tuple[int, str]]


@lru_cache(maxsize=20_000)
def tokens_of(text: str, language: Language) -> tuple[Token, ...]:
    return tuple(_token(match, language) for match in _TOKENS["en" if language == "en" else "other"].finditer(text))


def _token(match: re.Match[str], language: Language) -> Token:
    is_quoted = match.string[: match.start()].rstrip("<>≥≤(").endswith(("«", "“"))
    if word := match["word"]:
        return Token(stem(word) if language == "kk" else foreign_stem(word), match.start(), is_quoted=is_quoted)
    digits, scale = match["digits"].lower(), _SCALES.get((match["scale"] or "").lower(), 1)
    digits = digits if digits[0].isdigit() else str(sum(_SPELT[part] for part in digits.split("-")))
    plain = Decimal(digits.replace(",", "" if language == "en" else ".").replace(" ", ""))
    number, step = plain * scale * (-1 if match["sign"] else 1), Decimal(10) ** int(plain.as_tuple().exponent) * scale

    return Token(
        f"{number.normalize():f}" + ("%" if match["percent"] else ""),
        match.start(),
        number,
        step,
        bool(match["percent"]),
        is_quoted,
    )


class LabelFinder:
    """A label is found whole, the longest first. Failing that, by a word that no other label or the title has."""

    def __init__(self, labels: Iterable[tuple[int, str]], title: str, language: Language) -> None:
        self._whole: dict[tuple[str, ...], set[tuple[int, str]]] = defaultdict(set)
        self._by_word: dict[str, set[tuple[int, str]]] = defaultdict(set)
        for label in labels:
            keys = tuple(token.key for token in tokens_of(label[1], language))
            self._whole[keys].add(label)
            for key in keys:
                self._by_word[key].add(label)
        self.title = [token.key for token in tokens_of(title, language)]
        self._lengths = sorted({len(keys) for keys in self._whole} - {0}, reverse=True)

    def in_title(self, tokens: tuple[Token, ...]) -> set[int]:
        """The tokens that only repeat the title: three in a row, two with a number, or all of a short one."""
        title, keys = self.title, [token.key for token in tokens]
        size = min(3, len(title))
        runs = {tuple(title[at : at + length]) for length in (2, size) for at in range(len(title) - length + 1)}
        spans = (range(at, at + length) for length in (2, size) for at in range(len(keys) - length + 1))
        return {
            at
            for span in spans
            if tuple(keys[span.start : span.stop]) in runs
            and (len(span) == size or any(tokens[at].number is not None for at in span))
            for at in span
        }

    def find(self, tokens: tuple[Token, ...], in_title: set[int]) -> list[Mention]:
        found, taken = [], set[int]()
        for span in self._spans(tokens):
            labels = self._whole.get(tuple(tokens[at].key for at in span))
            is_quoted = tokens[span.start].is_quoted
            is_figure = (
                len(span) == 1 and tokens[span.start].number is not None and not YEAR.fullmatch(tokens[span.start].key)
            )
            if labels and taken.isdisjoint(span) and (is_quoted or not (is_figure or in_title.issuperset(span))):
                found.append(Mention(span, frozenset(labels)))
                taken.update(span)
        named = {way for mention in found for way, _ in mention.labels}
        for at, token in enumerate(tokens):
            labels = {label for label in self._by_word.get(token.key, ()) if label[0] not in named}
            is_telling = token.key not in self.title and (
                len(token.key) > 3 if token.number is None else YEAR.fullmatch(token.key)
            )
            if is_telling and at not in taken and labels and len(labels) == len(self._by_word[token.key]) == 1:
                found.append(Mention(range(at, at + 1), frozenset(labels)))
        return sorted(found, key=lambda mention: mention.tokens.start)

    def _spans(self, tokens: tuple[Token, ...]) -> Iterator[range]:
        return (range(at, at + length) for length in self._lengths for at in range(len(tokens) - length + 1))
