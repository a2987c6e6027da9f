"""Put a name or a figure into a case."""

import re
from typing import Literal

from keste.kazakh import lexicon
from keste.kazakh.harmony import VOICELESS, VOWELS, in_harmony

Case = Literal["dative", "ablative", "locative"]

_SPOKEN = lexicon.load("spoken")
_POSSESSED = frozenset(_SPOKEN["possessed"])
_VOICED = str.maketrans("пқк", "бғг")
_NASAL = "мнң"
_LAST = re.compile(r"(\d[\d ]*|[^\W\d_]+[²³23]?|[%$€₸°])[^\w%$€₸°]*$")


def inflected(phrase: str, case: Case) -> str:
    """`Атырау облысында`, `500-ден`, `12%-ға`, `5 млн-нан`. The ending goes by how the last word is spoken."""
    if not (last := _LAST.search(phrase)):
        return phrase
    written = last[1].strip()
    spoken = _number(written) if written[0].isdigit() else _SPOKEN["signs"].get(written.lower(), written.lower())
    is_abbreviation = written.isupper() and len(written) > 1
    if is_abbreviation and spoken[-1] not in VOWELS and written.lower() not in _SPOKEN["signs"]:
        spoken = _SPOKEN["letters"].get(spoken[-1], spoken[-1] + "ы")
    is_word = written.isalpha() and spoken == written.lower() and not is_abbreviation and phrase.endswith(written)
    return phrase + ("" if is_word else "-") + _ending(spoken, case)


def possessed(noun: str) -> str:
    """`құн` gives `құны`, and `сома` `сомасы`. A word that may have the ending already stays."""
    if noun[-1] in "ыі":
        return noun
    return in_harmony(noun[:-1] + noun[-1].translate(_VOICED), "сы" if noun[-1] in VOWELS else "ы")


def _ending(word: str, case: Case) -> str:
    sound = word.rstrip("ьъ")[-1:] or "и"
    if word in _POSSESSED:
        ending = {"dative": "на", "ablative": "нан", "locative": "нда"}[case]
    elif case == "dative":
        ending = "қа" if sound in VOICELESS else "ға"
    elif case == "ablative":
        ending = "нан" if sound in _NASAL else "тан" if sound in VOICELESS else "дан"
    else:
        ending = "та" if sound in VOICELESS else "да"
    return in_harmony(_SPOKEN["harmony"].get(word, word), ending)[-len(ending) :]


def _number(digits: str) -> str:
    """Its last word."""
    number = digits.replace(" ", "")
    zeros = len(number) - len(kept := number.rstrip("0"))
    if not kept or zeros < 2:
        return str(_SPOKEN["tens" if zeros and kept else "ones"][int(kept[-1:] or 0)])
    return str(_SPOKEN["powers"][min(zeros // 3, 4)])
