"""Dictionary forms for people to read, and stems for matching words."""

import re
from functools import lru_cache

from keste.kazakh import lexicon
from keste.kazakh.suffixes import GENITIVE, INFLECTION

_WORDS = lexicon.load("words")
_WHOLE = frozenset(_WORDS["places"] + _WORDS["whole"])
_ENDS_IN_N = frozenset(_WORDS["ends_in_n"])
_ENDS_IN_VOWEL = frozenset(_WORDS["ends_in_vowel"])

_VOWEL, _NASAL, _VOICED, _VOICELESS = "аәеёоөұүыіэюя", "мнң", "рлйуизжь", "пфкқтсшщхцчбвгдь"
# Each ending follows only certain sounds, which is what keeps `Алматы` and `Мерке` whole.
_CASES = [
    re.compile(rf"(?<=..[{after}])(?:{endings})$")
    for after, endings in (
        (_VOWEL + _NASAL + "и", "н[ыі]ң"),
        (_VOWEL + _NASAL + _VOICED, "дағы|дегі|д[ае]|ға|ге|мен"),
        (_VOWEL + _VOICED, "д[ае]н"),
        (_NASAL, "н[ае]н"),
        (_VOICED, "д[ыі]ң|бен"),
        (_NASAL + _VOICED, "д[ыі]"),
        (_VOICELESS, "т[ыі]ң|тағы|тегі|(?<![^ы]с)тан|тен|т[аеыі]|қа|ке|пен"),
    )
]
_SHORT_STEM_CASE = re.compile(r"(?<=^[^аәеоөұүыі]у|^[аеүі][йлс])(?:д[ыі]ң|[дт][ае]н?|ға|ге|қа|ке|д[ыі]|[мп]ен)$")
_AFTER_POSSESSIVE = re.compile(r"(?<=..[ыі])н(?:дағы|дегі|д[ае]|[ае]н|[ае])?$")
# An ending that a hyphen or a quotation mark sets off: `ЖШС-нің`, `«Самал»-ға`.
_MARKED_OFF = re.compile(rf"(?<=[»\")])-?{INFLECTION}$|(?<=[A-ZА-ЯӘІҢҒҮҰҚӨҺa-z\d%])-(?:{INFLECTION}|н[ае]|нд[ае])$")
_QUOTED_GENITIVE = re.compile(rf"\w{GENITIVE}»$")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_POSSESSIVE = re.compile(rf"(?<=..[{_VOWEL}])с[ыі]$|(?<=..[^{_VOWEL}])[ыі]$")
_PLURAL = re.compile(r"(?<=..)(?:[лдт][ае]р)+$")
# `жұмысы` may be жұмыс-ы or жұмы-сы, so stems give up such ends whether they are suffixes or not.
_LIKE_POSSESSIVE = re.compile(rf"(?<=...)[ыі]с?$|(?<=..[{_VOWEL}])с$")
_SHORT_NOUN = re.compile(rf"({lexicon.any_of(_WORDS['two_letters'])})(?:[лдт][ае]р)?{INFLECTION}?")
_UNVOICED = str.maketrans("бғг", "пқк")
_VERB = re.compile(
    r"(?:..(?:[дт][ыі]|[ғқ]ан|[гк]ен|уд[ае]|[мбп](?:ақ|ек)|[ыі]п|т[ыі]н)|^(?:бар|жоқ|отыр|жатыр|тұр|мүмкін))$"
)
_NEGATIVE = re.compile(r"^(?:жоқ|емес)|\w\w[мбп][ае](?:д[ыі]|ған|ген|й(?:д[ыі]|т[ыі]н)?)$")
_SHARED_LETTERS = 5
_FOREIGN_ENDING = re.compile(
    r"(?<=...)(?:ies|ing|ed|es|s|e|y|[аяыи]ми|[ое]го|[ое]му|[аяыи]х|[оеаяыи]м|[ое]в|[аеиоуыюяйь]{1,2})$"
)


def dictionary_form(phrase: str, context: str = "") -> str:
    """The phrase without the case ending of its last word: `Атырау облысында` gives `Атырау облысы`.

    A name stays whole if it is a known place, or if the `context` (its article) adds an ending to it.
    """
    if marked := _MARKED_OFF.search(phrase):
        return phrase[: marked.start()]
    if _QUOTED_GENITIVE.search(phrase):  # «Барыстың»
        return dictionary_form(phrase[:-1], context) + "»"
    if not (last := _LAST_WORD.search(phrase)):
        return phrase
    word = last[0]
    kept = len(_caseless(word.lower()))
    if kept < len(word) and word[0].isupper() and re.search(rf"\b{word}(?:н[ыі]ң|д[ае]н?|ға|ге)\b", context):
        return phrase
    return phrase[: last.start() + kept]


def is_possessed(word: str) -> bool:
    """Whether the word has the ending of a thing that belongs to another: `бағасы`, `жөндеуіне`."""
    return _caseless(word.lower()).endswith(("ы", "і"))


def case_of(word: str) -> str:
    """The word's case ending, spelt so that all variants of one case are equal. Empty for the nominative."""
    ending = word[len(dictionary_form(word)) :].lower().lstrip("-")
    return next((case for case, pattern in _WORDS["cases"].items() if re.fullmatch(pattern, ending)), "")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The same key for all forms of a noun: `мектептерге`, `мектебі` and `мектеп`."""
    lower = _caseless(dictionary_form(word).lower()) if "-" in word else _caseless(word.lower())
    if short := _SHORT_NOUN.fullmatch(lower):
        return short[1]
    lower = _PLURAL.sub("", _POSSESSIVE.sub("", lower))
    lower = _LIKE_POSSESSIVE.sub("", _WORDS["contracted"].get(lower, lower)).removesuffix("ь") or lower
    return str(lower[:-1] + lower[-1:].translate(_UNVOICED))


def foreign_stem(word: str) -> str:
    """Of a Russian or English word, roughly."""
    return _FOREIGN_ENDING.sub("", word.lower().replace("ё", "е"))


def match_key(word: str) -> str:
    """A looser key than the stem, which also joins a verb's longer forms and derived words."""
    return stem(word)[:_SHARED_LETTERS]


def is_verb(word: str) -> bool:
    """By its ending alone, so it serves only where a verb is expected: at the end of a clause."""
    return word.islower() and bool(_VERB.search(word))


def is_negative(word: str) -> bool:
    return bool(_NEGATIVE.search(word.lower()))


def _caseless(word: str) -> str:
    if word in _WHOLE or word in _ENDS_IN_N:
        return word
    if word.endswith(("ны", "ні")) and (word[:-2] in _ENDS_IN_VOWEL or word[:-2] in _WHOLE or word[-3:-2] in "ыія"):
        return word if word[:-1] in _ENDS_IN_N else word[:-2]
    plain = next((word[: match.start()] for case in (*_CASES, _SHORT_STEM_CASE) if (match := case.search(word))), word)
    possessed = _AFTER_POSSESSIVE.search(word)
    return word[: possessed.start()] if possessed and word[: possessed.start() + 1] not in _ENDS_IN_N else plain
