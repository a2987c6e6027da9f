"""Tell Kazakh from the languages that turn up beside it."""

import re
from typing import Literal, get_args

from keste.kazakh import lexicon
from keste.kazakh.glossary import gloss_key, is_common, kazakh_words

Language = Literal["kk", "ru", "en"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LANGUAGE_NAMES = {"kk": "Kazakh", "ru": "Russian", "en": "English"}

_LANGUAGE = lexicon.load("language")
_RUSSIAN = re.compile(lexicon.words(_LANGUAGE["russian_words"]))
_NAME = re.compile(r"(?<=[^.!?\s]) «?[А-ЯӘІҢҒҮҰҚӨҺ][а-яәіңғүұқөһ]\w*")
_RUSSIAN_SIGNS = re.compile(r"(?:ие|ия|ый|ий|ая|ое|ые|ов|ей|ых|ость|ство|ло)\b|[щъэё]")
_BENEFIT = 4  # of the doubt, in signs of a language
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


def language_of(text: str, likely: str | None = None) -> Language:
    """Of a short text, such as a table's. One that shows neither Kazakh nor Russian is in the `likely` language."""
    lower = text.lower()
    if 2 * len("".join(re.findall("[a-z]+", lower))) > sum(map(str.isalpha, text)):
        return "en"
    words = re.findall(r"[Ѐ-ӿ]{3,}", lower)
    special = re.compile(f"[{_LANGUAGE['own_letters']}{_LANGUAGE['shared_letters']}]")
    kazakh = sum(bool(special.search(word)) + is_common(word) for word in words)
    russian = sum(bool(_RUSSIAN_SIGNS.search(word)) + (gloss_key(word) in kazakh_words()) for word in words)
    russian += len(_RUSSIAN.findall(lower))
    if not words:
        return known_language(likely) or "kk"
    return "kk" if kazakh + _BENEFIT * (likely == "kk") >= russian + _BENEFIT * (likely == "ru") else "ru"


def known_language(code: str | None) -> Language | None:
    return next((language for language in LANGUAGES if language == code), None)
