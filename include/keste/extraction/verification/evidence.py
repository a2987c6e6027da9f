"""An index of what a document says: its words, figures and times."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from keste.extraction.document import Document
from keste.kazakh.change import verb_direction
from keste.kazakh.figure import Figure
from keste.kazakh.forms import case_of, stem
from keste.kazakh.participles import participle
from keste.kazakh.periods import named_years, to_iso
from keste.kazakh.sentences import Range
from keste.kazakh.terms import is_content, is_telling, telling_words

# A year that dates no figure: a base of comparison (`былтырғыдан`, `2022 жылмен салыстырғанда`), or one of birth.
_NOT_WHEN = re.compile(
    r"(?:[\w-]+ ){0,4}?\w*(?:[мбп]ен салыстыр|(?:ғы|гі)д[ае][нй]\b| қарағанда|кезеңі?нен|деңгейінен)|\S+ \S+ туған"
    r"|19[3-9]\d жылғы \w+ \w+(?:ов|ев|ова|ева|ин|ина|ұлы|қызы)"
)
_CLAUSE_BREAK = re.compile(r"[,;](?!\d)| және | [мбп]ен ")
_CLAUSE_REACH = 120  # characters
_NAME_GOES_ON = re.compile(r",? (?:[мбп]ен |және )?(?:[А-ЯӘІҢҒҮҰҚӨҺ]|облыс|қала|аудан|ауыл)")
_SHORTEST_ROOT, _LONGEST_ROOT = 3, 5


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class YearMention:
    start: int
    end: int
    years: frozenset[int]


@dataclass(frozen=True)
class Clause:
    """The keys of the words around a figure, as far as a comma, `және` or another figure.

    `shared` are those that close the sentence: its verb serves every figure in it.
    """

    start: int
    end: int
    before: frozenset[str]
    after: frozenset[str]
    shared: frozenset[str]


class Evidence:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._clauses: dict[int, Clause] = {}

    @cached_property
    def words(self) -> list[Word]:
        text = self.document.text
        return [Word(start, end, text[start:end]) for s in self.document.sentences for start, end in s.words]

    def clause(self, figure: Figure) -> Clause:
        if figure.start not in self._clauses:
            self._clauses[figure.start] = self._clause(figure)
        return self._clauses[figure.start]

    @cached_property
    def name_keys(self) -> frozenset[str]:
        """The words with a capital inside a sentence, or at its start where they say where or open a longer name."""
        openings = {sentence.start for sentence in self.document.sentences}

        def is_name(word: Word) -> bool:
            return (
                word.start not in openings
                or case_of(word.text) == "locative"
                or bool(_NAME_GOES_ON.match(self.document.text, word.end))
            )

        return frozenset(
            key
            for key, words in self._by_key.items()
            if all(word.text[0].isupper() for word in words) and any(map(is_name, words))
        )

    @cached_property
    def units(self) -> frozenset[str]:
        return frozenset(figure.unit for figure in self.document.figures)

    def keys_of(self, phrase: str) -> frozenset[str]:
        """The stems and numbers by which the text has the phrase's words."""
        return frozenset(
            [*(key for word in telling_words(phrase) for key in self._keys_for(word)), *re.findall(r"\d+", phrase)]
        )

    def mentions(self, word: str) -> Sequence[Word]:
        """Where the word stands in any inflection, in order."""
        found = [self._by_key[key] for key in self._keys_for(word)]
        return found[0] if len(found) == 1 else sorted((each for words in found for each in words), key=_start)

    def has(self, word: str) -> bool:
        """Whether the text has this very word, and not only one of its root."""
        return stem(word) in self._by_key

    def keys_between(self, start: int, end: int) -> list[str]:
        words = self.words[bisect_left(self.words, start, key=_start) : bisect_left(self.words, end, key=_start)]
        text = self.document.text
        return [stem(w.text) for w in words if is_telling(w.text) or (w.text.isdigit() and text[w.start - 1] in "-№")]

    def _keys_for(self, word: str) -> list[str]:
        """Its own stem or, failing that, those of its root: `салу` finds `салынды`. A name is only ever itself."""
        if (key := stem(word)) in self._by_key:
            return [key]
        if word.lower() in self._by_participle:  # A header has `өткен` for `өтті`.
            return [self._by_participle[word.lower()]]
        if way := verb_direction(word.lower()):  # The root of `өсті` and `өсіп` is too short to be found below.
            alike = [other for other in self._verbs_of_change.get(way, ()) if other[:2] == key[:2]]
            if alike:
                return alike
        related = (other for other in self._by_root.get(key[:_SHORTEST_ROOT], ()) if other not in self.name_keys)
        return [other for other in related if _share_root(key[:_LONGEST_ROOT], other[:_LONGEST_ROOT])]

    def rest_of_sentence(self, figure: Figure) -> str:
        """In lower case."""
        return self.document.text[
            figure.end : min(self.document.sentence_at(figure.start).end, figure.end + 2 * _CLAUSE_REACH)
        ].lower()

    def figures(self, number: Decimal) -> list[Figure]:
        """The figures that state the number with either sign, alone or as an end of their range."""
        return self._by_number.get(abs(number), [])

    @cached_property
    def years(self) -> list[YearMention]:
        text, published = self.document.text, self.document.article.published
        return [
            YearMention(start, end, frozenset(years))
            for start, end in self._periods
            if (years := named_years(text[start:end], published))
            and not _NOT_WHEN.match(text[start : end + 60].lower())
        ]

    @cached_property
    def dates(self) -> dict[str, Range]:
        """The ISO form of each run of time words in the text, whether it looks back or ahead."""
        found: dict[str, Range] = {}
        for at, (start, _) in enumerate(self._periods):
            for _, end in self._periods[at : at + 4]:
                phrase = self.document.text[start:end]
                for future in (False, True) if len(phrase) < 80 else ():
                    if iso := to_iso(phrase, self.document.article.published, future=future):
                        found.setdefault(iso, (start, end))
        return found

    def _clause(self, figure: Figure) -> Clause:
        sentence = self.document.sentence_at(figure.start)
        at = bisect_left(sentence.figures, figure.start, key=lambda other: other.start)
        previous, following = sentence.figures[max(0, at - 1) : at], sentence.figures[at + 1 : at + 2]
        start = max(sentence.start, figure.start - _CLAUSE_REACH, *(other.end for other in previous))
        end = min(sentence.end, figure.end + _CLAUSE_REACH, *(other.start for other in following))
        breaks = [match.span() for match in _CLAUSE_BREAK.finditer(self.document.text, start, end)]
        # What stands before a sentence's first figure is its own, commas or not.
        start = max([start, *(stop for _, stop in breaks if previous and stop <= figure.start)])
        end = min([end, *(begin for begin, _ in breaks if begin >= figure.end)])
        if following and _is_entry(self.document.text, following[0]) and end == following[0].start:
            end = figure.end  # In `Тараз – 5 Орал – 7`, what follows a figure names the next one.
        closing = self.keys_between(max(sentence.figures[-1].end, sentence.end - _CLAUSE_REACH), sentence.end)
        before, after = self.keys_between(start, figure.start), self.keys_between(figure.end, end)
        return Clause(start, end, frozenset(before), frozenset(after), frozenset(closing[1:] or closing))

    @cached_property
    def _periods(self) -> list[Range]:
        return [period for sentence in self.document.sentences for period in sentence.periods]

    @cached_property
    def _by_key(self) -> dict[str, list[Word]]:
        index = defaultdict(list)
        for word in filter(lambda word: is_content(word.text), self.words):
            for key in {stem(word.text), *map(stem, word.text.split("-"))}:
                index[key].append(word)
        return dict(index)

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for key in self._by_key:
            index[key[:_SHORTEST_ROOT]].append(key)
        return dict(index)

    @cached_property
    def _by_participle(self) -> dict[str | None, str]:
        return {participle(word.text): key for key, words in self._by_key.items() for word in words}

    @cached_property
    def _verbs_of_change(self) -> dict[str | None, list[str]]:
        index: dict[str | None, list[str]] = defaultdict(list)
        for key, words in self._by_key.items():
            index[verb_direction(words[0].text.lower())].append(key)
        return dict(index)

    @cached_property
    def _by_number(self) -> dict[Decimal, list[Figure]]:
        index = defaultdict(list)
        for figure in self.document.figures:
            for number in {figure.number, figure.high or figure.number}:
                index[abs(number)].append(figure)
        return dict(index)


def _is_entry(text: str, figure: Figure) -> bool:
    return text[max(0, figure.start - 2) : figure.start].rstrip().endswith(("–", "-"))


def _start(word: Word) -> int:
    return word.start


def _share_root(key: str, other: str) -> bool:
    """One is the start of the other, but for a last letter that an ending may have changed."""
    shorter, longer = sorted((key, other), key=len)
    return longer.startswith(shorter if len(shorter) == _SHORTEST_ROOT or len(shorter) == len(longer) else shorter[:-1])
