"""From a question to the words that stored facts are found by."""

from functools import cache

from keste.ask.words import WORD, skeleton
from keste.kazakh import lexicon
from keste.kazakh.cleaning import clean
from keste.kazakh.forms import stem
from keste.kazakh.glossary import gloss_key, kazakh_words
from keste.kazakh.places import PLACE_STEMS
from keste.kazakh.terms import is_telling

_ASKING = frozenset(lexicon.load("foreign")["asking"])
_MOST_WORDS, _MOST_TRANSLATIONS = 12, 8


def question_terms(question: str) -> list[set[str]]:
    """For each word that tells, the Kazakh stems that may stand for it."""
    words = [word for word in WORD.findall(clean(question).text) if word.lower() not in _ASKING and is_telling(word)]
    return [
        {stem(word), *map(stem, kazakh_words().get(gloss_key(word), ())[:_MOST_TRANSLATIONS]), *_places(word)}
        for word in words[:_MOST_WORDS]
    ]


def _places(word: str) -> list[str]:
    own = skeleton(word)
    return [place for place, spelt in _spelt_places().items() if own.startswith(spelt) and len(own) < len(spelt) + 7]


@cache
def _spelt_places() -> dict[str, str]:
    return {place: skeleton(place) for place in PLACE_STEMS if len(place) > 3}
