"""The sectors that a phrase's own words point to."""

import re

from keste.kazakh import lexicon

_WORDS = {sector: re.compile(lexicon.words(words)) for sector, words in lexicon.load("sectors").items()}


def sectors_named(phrase: str) -> list[str]:
    lower = phrase.lower()
    return [sector for sector, words in _WORDS.items() if words.search(lower)]
