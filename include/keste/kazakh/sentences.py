"""Split cleaned text into sentences and words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from keste.kazakh import lexicon
from keste.kazakh.numerals import DIGITS

Range = tuple[int, int]

_ABBREVIATIONS = lexicon.load("abbreviations")
_CAPITAL = "A-ZА-ЯЁӘІҢҒҮҰҚӨҺ"
_SMALL = "а-яёәіңғүұқөһ"
_OPENING = rf"(?:[–-] ?)?[«\"(]?[{_CAPITAL}\d]"
_BREAK = re.compile(
    rf"(?P<stop>(?<![.!?…])[.!?…]++(?:[»)]|\"(?= ))*+)(?= *+{_OPENING})"
    rf"|\n|(?<=[^\s,–-])   *+(?=[«\"]?[{_CAPITAL}])"  # Runs of spaces set off headlines that were glued into a body.
    rf"|\b[{_SMALL}]{{4,}}+(?=[{_CAPITAL}][{_SMALL}])"  # So does a capital inside a word that has none in front.
)
_STOPPED = re.compile(r"[.!…:;][»\")]*$")
_TEASER_END = re.compile(r" {3,}+(?!\n)")
# The end of a list or an aside, which needs no full stop before a headline is glued to it.
_LIST_END = re.compile(rf"(?:(?:–| -) ?\d++(?: ?/ ?\d++)?|[;)])(?= ?[{_CAPITAL}][{_SMALL}])")
_QUOTED_NAME = re.compile(r"«[^«»\n]{1,40}»")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_CONTINUING = re.compile(rf" ?{lexicon.any_of(_ABBREVIATIONS['continuing'])}\b")
_WORD = re.compile(rf"(?:{DIGITS})(?:-[^\W\d_]+)?|[^\W\d_]+(?:-[^\W\d_]+)*|\S")


def split_sentences(text: str) -> list[Range]:
    """Every character but white space falls in exactly one sentence."""
    in_names = {at for name in _QUOTED_NAME.finditer(text) for at in range(name.start(), name.end() - 2)}
    sentences, start = [], 0
    for match in _BREAK.finditer(text):
        if not match["stop"] or (match.start() not in in_names and _ends_sentence(text, start, match)):
            if _TEASER_END.match(text, match.start()) and (ends := [*_LIST_END.finditer(text, start, match.start())]):
                sentences.append(_trimmed(text, start, ends[-1].end()))
                start = ends[-1].end()
            sentences.append(_trimmed(text, start, match.end()))
            start = match.end()
    sentences.append(_trimmed(text, start, len(text)))
    return [(start, end) for start, end in sentences if start < end]


def find_teasers(text: str, sentences: Sequence[Range]) -> set[int]:
    """Which sentences are other stories' headlines, glued into the body when a "read also" box lost its markup.

    Such a run has no full stop, and a run of spaces after it, in a text whose other sentences end as sentences do.
    """
    unstopped = [at for at, (_, end) in enumerate(sentences) if not _STOPPED.search(text, max(0, end - 4), end)]
    if 2 * len(unstopped) >= len(sentences):
        return set()
    return {at for at in unstopped if _TEASER_END.match(text, sentences[at][1])}


def split_at_stops(text: str) -> list[Range]:
    """The plain rule, for comparison: a sentence ends at any stop that white space follows."""
    cuts = [0, *(stop.end() for stop in re.finditer(r"[.!?]\s", text)), len(text)]
    return [(start, end) for start, end in (_trimmed(text, *pair) for pair in pairwise(cuts)) if start < end]


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Range]:
    """Words, whole numbers with their suffixes, and single punctuation marks."""
    return [match.span() for match in _WORD.finditer(text, start, len(text) if end is None else end)]


def _ends_sentence(text: str, sentence_start: int, stop: re.Match[str]) -> bool:
    if stop[0] != ".":
        return True
    before, after = text[max(sentence_start, stop.start() - 12) : stop.start()], text[stop.end() : stop.end() + 12]
    is_list_number = stop.start() - sentence_start < 6 and before.strip().isdigit()
    if is_list_number or (before[-1:].isdigit() and after[0].isdigit()):
        return False
    word = last[0] if (last := _LAST_WORD.search(before)) else ""
    is_initial = len(word) == 1 and word.isupper() and not before.endswith(("°С", "°C"))
    if is_initial or word in _ABBREVIATIONS["leading"]:
        return False
    if word.lower() in _ABBREVIATIONS["trailing"]:
        return not (after.lstrip(" –-")[:1].isdigit() or _CONTINUING.match(after))
    return True


def _trimmed(text: str, start: int, end: int) -> Range:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
