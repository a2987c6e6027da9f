"""From a question to the words that stored facts are found by, and to the nearest of those facts."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from keste.ask.words import WORD, match_keys, skeleton
from keste.kazakh import lexicon
from keste.kazakh.cleaning import clean
from keste.kazakh.forms import stem
from keste.kazakh.glossary import gloss_key, kazakh_words
from keste.kazakh.places import PLACE_STEMS
from keste.kazakh.terms import is_telling
from keste.types.record import FactRecord

_ASKING = frozenset(lexicon.load("foreign")["asking"])
_MOST_WORDS, _MOST_TRANSLATIONS = 12, 8
_IN_FACT, _IN_SENTENCE, _IN_TITLE = 1.0, 0.7, 0.5


def question_terms(question: str) -> list[set[str]]:
    """For each word that tells, the Kazakh stems that may stand for it."""
    words = [word for word in _words(question) if is_telling(word)]
    return [
        {stem(word), *map(stem, kazakh_words().get(gloss_key(word), ())[:_MOST_TRANSLATIONS]), *_places(word)}
        for word in words[:_MOST_WORDS]
    ]


def nearness(question: str, records: Sequence[FactRecord]) -> list[float]:
    """The share of the question's words that each fact has, or has around it. A rare word counts for more.

    Unlike the store's index, it knows the sentence and the title, and a name in another alphabet.
    """
    asked = list(dict.fromkeys(map(_keys, _words(question))))
    found = np.zeros((len(records), len(asked)))
    for at, record in enumerate(records):
        own = " ".join(filter(None, [record.subject, record.event, record.period, record.scope]))
        for weight, text in ((_IN_TITLE, record.title or ""), (_IN_SENTENCE, record.sentence), (_IN_FACT, own)):
            held = _keys(text)
            found[at, [number for number, keys in enumerate(asked) if not keys.isdisjoint(held)]] = weight
    rarity = np.log1p(len(records) / (1 + np.count_nonzero(found, axis=0)))
    return list(found @ rarity / (rarity.sum() or 1))


def _words(question: str) -> list[str]:
    return [word for word in WORD.findall(clean(question).text) if word.lower() not in _ASKING]


@lru_cache(maxsize=5000)
def _keys(text: str) -> frozenset[str]:
    return frozenset(key for word in WORD.findall(text) for key in (skeleton(word)[:5], *match_keys(word)[3]))


def _places(word: str) -> list[str]:
    own = skeleton(word)
    return [place for place, spelt in _spelt_places().items() if own.startswith(spelt) and len(own) < len(spelt) + 7]


@cache
def _spelt_places() -> dict[str, str]:
    return {place: skeleton(place) for place in PLACE_STEMS if len(place) > 3}
