"""Tell Kazakh from the languages that turn up beside it."""

import re

from keste.kazakh import lexicon

_LANGUAGE = lexicon.load("language")
_RUSSIAN = re.compile(lexicon.words(_LANGUAGE["russian_words"]))
_NAME = re.compile(r"(?<=[^.!?\s]) «?[А-ЯӘІҢҒҮҰҚӨҺ][а-яәіңғүұқөһ]\w*")
_LETTERS_JUDGED = 20_000
# Its own letters are about a tenth of those in Kazakh news.
_LEAST_OWN_SHARE = 0.02
_MOST_FOREIGN_SHARE = 0.005
_LEAST_CYRILLIC_SHARE = 0.4
_FEW_LETTERS = 150  # A Kazakh sentence this short may well have none of them.


def is_kazakh(text: str) -> bool:
    """Whether the text is mainly Kazakh, in Cyrillic letters."""
    lower = text[:_LETTERS_JUDGED].lower()
    letters = sum(map(str.isalpha, lower))
    if not letters or len("".join(re.findall("[Ѐ-ӿ]+", lower))) < _LEAST_CYRILLIC_SHARE * letters:
        return False
    nameless = _NAME.sub("", text[:_LETTERS_JUDGED]).lower()  # Russian news spells Kazakh names in Kazakh.
    own, shared, foreign = (
        sum(map(nameless.count, _LANGUAGE[f"{kind}_letters"])) for kind in ("own", "shared", "foreign")
    )
    if foreign > _MOST_FOREIGN_SHARE * letters:
        return False
    if letters < _FEW_LETTERS:
        return len(_RUSSIAN.findall(lower)) <= own + shared
    return own >= _LEAST_OWN_SHARE * letters
