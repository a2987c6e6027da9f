"""A clause's verb as the participle that can stand before a noun: `салынды` gives `салынған`."""

import re

from keste.kazakh import lexicon
from keste.kazakh.harmony import VOICELESS, VOWELS, in_harmony

_AUXILIARIES = {"жатыр": "жатқан", "отыр": "отырған", "тұр": "тұрған", "жүр": "жүрген"}
_ADJECTIVES = frozenset(lexicon.load("words")["like_past"])
_PASSIVE = r"\w+[ыі][лн]|\w{2,}[лдт][ае][лн]"
_PARTICIPLE = re.compile(r"(\w{2,}(?:[ғқ]ан|[гк]ен|[аеий]т[ыі]н))(?:[ыі]н?)?")
# `құрады` is past and `тұрады` present, which no ending tells. A passive is never in doubt.
_FUTURE = re.compile(rf"({_PASSIVE})[ае]д[ыі]|(\w+[^\W{VOWELS}])[мбп](?:ақ|ек)")
_ONGOING = re.compile(rf"({_PASSIVE})уд[ае]")
_PAST = re.compile(r"(\w+?[лнртсшзм])(?:[ыі]п|[ыі]пт[ыі]|с[ае])|(\w+[лнрзмң])д[ыі]|(\w+[кқстш])т[ыі]|(\w+[ае])с[ае]")


def participle(phrase: str) -> str | None:
    """Of a phrase that ends in its verb. None where the form cannot be turned safely."""
    *before, last = phrase.split()
    turned = (before and _AUXILIARIES.get(last)) or (_turned(last) if last.islower() else None)
    return turned and " ".join([*before, turned])


def _turned(verb: str) -> str | None:
    if match := _PARTICIPLE.fullmatch(verb):
        return match[1]
    if match := _FUTURE.fullmatch(verb):
        return in_harmony(match[match.lastindex or 0], "атын")
    if match := _ONGOING.fullmatch(verb):
        return in_harmony(match[1], "ып") + " жатқан"
    if verb not in _ADJECTIVES and (match := _PAST.fullmatch(verb)):
        stem = match[match.lastindex or 0]
        return in_harmony(stem, "қан" if stem[-1] in VOICELESS else "ған")
    return None
