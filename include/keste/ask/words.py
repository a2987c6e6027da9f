"""Keys under which a word meets its other forms, its spelling in another alphabet, and its translations."""

import re
from functools import lru_cache

from keste.kazakh.glossary import gloss_key, translations

WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[%$€₸°<>≥≤]")
MATCHES = 7  # the ways in which two words can match

_LATIN = str.maketrans(
    dict(zip("аәбвгғдеёжзийкқлмнңоөпрстуұүфхһцыіэюяqwyc", "aabvggdeejziikklmnnooprstuuufhhsiieuakuik", strict=True))
    | {"ч": "ch", "ш": "sh", "щ": "sh", "ъ": "", "ь": ""}
)
_DIGRAPHS = re.compile("zh|kh|gh|ts|ch")
_SOUNDS = {"zh": "j", "kh": "h", "gh": "g", "ts": "s", "ch": "ч"}


@lru_cache(maxsize=200_000)
def skeleton(word: str) -> str:
    """`Қарағанды`, `Караганды` and `Qaraghandy` are all `karagandi`."""
    latin = _DIGRAPHS.sub(lambda match: _SOUNDS[match[0]], word.lower()).translate(_LATIN)
    return latin.replace(",", ".") if latin[:1].isdigit() else re.sub(r"(.)\1", r"\1", latin)


@lru_cache(maxsize=200_000)
def asking_keys(word: str) -> tuple[frozenset[str], ...]:
    """Of a word of a question. In the last way it also matches what it starts with, as a name with an ending does."""
    *keys, own = match_keys(word)
    spelt = skeleton(word)
    starts = () if word[0].isdigit() else (spelt[:length] for length in range(max(3, len(spelt) - 8), len(spelt)))
    return *keys, own.union(starts)


@lru_cache(maxsize=200_000)
def match_keys(word: str) -> tuple[frozenset[str], ...]:
    """One set for each way in which two words can match. They match in that way if their sets meet."""
    own = skeleton(word)
    whole = frozenset([own])
    if own[:1].isdigit():
        return whole, whole, whole, frozenset(), frozenset(), whole, whole
    starts, meanings = (frozenset([own[:length]]) for length in (3, 4, 6)), translations(word) | {gloss_key(word)}
    return *starts, meanings, frozenset(key[:4] for key in meanings), whole, whole
