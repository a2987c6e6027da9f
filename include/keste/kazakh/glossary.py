"""Kazakh words, and the Russian and English ones for them."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from keste.kazakh.forms import foreign_stem, stem

_UNVOICED = str.maketrans("бғг", "пқк")
_KAZAKH_ENDING = re.compile(r"[аеыіуйимбпдтлнқғкгсшр].*|")
_DERIVED = re.compile(r"(?:[ғқ]ан|[гк]ен|т[ыі]н|[лдт][ыі][қк]|[дт][ыі]|[ғг][ыі]|у)(?:[дт][ае]р)?$")
_LONGEST = 30
_KEY_LETTERS = 5


def gloss_key(word: str) -> str:
    """Of a Russian or English word, in any form."""
    return foreign_stem(word)[:_KEY_LETTERS]


@lru_cache(maxsize=200_000)
def translations(word: str) -> frozenset[str]:
    """Those of the longest entry that a Kazakh word starts with."""
    lower, entries = word.lower()[:_LONGEST], glossary()
    starts = (lower[:length] for length in range(len(lower), 1, -1))
    forms = (form for start in starts for form in (start, start[:-1] + start[-1].translate(_UNVOICED)))
    found = next((form for form in forms if form in entries and _KAZAKH_ENDING.fullmatch(lower[len(form) :])), "")
    return entries.get(found, frozenset()) | entries.get(stem(lower), frozenset())


def is_common(word: str) -> bool:
    """Whether it is a form of a word that is in the glossary. `Жаңаарқа` only starts like one."""
    return stem(word) in _stems() or bool(translations(word) and _DERIVED.search(word))


@cache
def _stems() -> frozenset[str]:
    return frozenset(map(stem, glossary()))


@cache
def glossary() -> dict[str, frozenset[str]]:
    """From a Kazakh word to the keys of its Russian and English ones."""
    lines = (files("keste.kazakh") / "data" / "glossary.tsv").read_text(encoding="utf-8").splitlines()
    entries = (line.split() for line in lines if not line.startswith("#"))
    return {word: frozenset(map(gloss_key, others)) for word, *others in entries}


@cache
def kazakh_words() -> dict[str, list[str]]:
    """The glossary, from the other side."""
    found = defaultdict(list)
    for word, keys in glossary().items():
        for key in keys:
            found[key].append(word)
    return dict(found)
