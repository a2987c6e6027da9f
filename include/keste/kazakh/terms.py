"""The words of a phrase that tell it from other phrases."""

import re

from keste.kazakh import lexicon
from keste.kazakh.cleaning import clean
from keste.kazakh.forms import dictionary_form, match_key, stem
from keste.kazakh.sentences import split_words

_WORDS = lexicon.load("function_words")
_GRAMMAR = frozenset(_WORDS["grammar"])
_GENERIC = frozenset(map(stem, _WORDS["generic"]))
_LONGEST_TERM = 60


def is_content(word: str) -> bool:
    return word[0].isalpha() and word.lower() not in _GRAMMAR


def is_telling(word: str) -> bool:
    return is_content(word) and stem(word) not in _GENERIC


def words_of(phrase: str) -> list[str]:
    return [phrase[start:end] for start, end in split_words(phrase)]


def telling_words(phrase: str) -> list[str]:
    """`Атырау облысының халық саны` gives `Атырау` and `халық`; a phrase with nothing better gives what it has."""
    content = [word for word in words_of(phrase) if is_content(word)]
    return [word for word in content if is_telling(word)] or content


def keys(phrase: str) -> frozenset[str]:
    return frozenset(map(match_key, telling_words(phrase)))


PLAIN_VERBS = keys(" ".join(_WORDS["amounting"]))


def exact_keys(phrase: str) -> frozenset[str]:
    """Whole stems and digits, which tell `АИ-92` from `АИ-95` and `Қызылжар` from `Қызылорда`."""
    return frozenset([*map(stem, telling_words(phrase)), *re.findall(r"\d+", phrase)])


def overlap(these: frozenset[str] | set[str], those: frozenset[str] | set[str]) -> float:
    """The F1 of two sets, where two empty ones agree."""
    return 2 * len(these & those) / (len(these) + len(those)) if these or those else 1.0


def search_terms(text: str) -> set[str]:
    """The stems under which a text is found. A word with a hyphen is found by each half."""
    words = (word for word in words_of(clean(text).text) if word[0].isalnum())
    return {stem(part)[:_LONGEST_TERM] for word in words for part in dictionary_form(word).split("-") if part}
