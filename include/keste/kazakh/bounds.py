"""Whether a figure is exact, a floor, a ceiling or a rounding. All patterns here expect lower-case text."""

import re
from typing import cast

from keste.kazakh import lexicon
from keste.kazakh.change import tells_of_change
from keste.kazakh.suffixes import ABLATIVE, DATIVE, LIKE
from keste.types.fact import Bound

_CUES = lexicon.load("cues")
_COUNTED_NOUN = re.compile(rf" [^\W\d_]{{3,}}(?P<suffix>{ABLATIVE}|{DATIVE})\b")
_UP_TO = re.compile(r" (?:дейін|шейін)")

_Cues = list[tuple[re.Pattern[str], Bound]]


def _cues(position: str, template: str) -> _Cues:
    bounds = lexicon.inverted(_CUES["bound"][position])
    longest_first = sorted(bounds, key=len, reverse=True)  # `кем емес` must be tried before `кем`.
    return [(re.compile(template.format(lexicon.words([cue]))), cast(Bound, bounds[cue])) for cue in longest_first]


_BEFORE = _cues("before", "{},? [–-]? ?$")
_AFTER = _cues("after", " {}")
_AFTER_CASE = {
    re.compile(rf"(?:{ABLATIVE})$"): _cues("after_ablative", " (?:сәл )?(?:ғана )?{}"),
    re.compile(rf"(?:{DATIVE}|н[ае])$"): _cues("after_dative", " {}"),
}


def bound_after(text: str, end: int, suffix: str) -> tuple[Bound, int] | None:
    """The bound that a figure's suffix and the next word state together, and where that word ends."""
    cues = next((cues for case, cues in _AFTER_CASE.items() if case.search(suffix)), [])
    return next(((bound, match.end()) for cue, bound in (*cues, *_AFTER) if (match := cue.match(text, end))), None)


def read_bound(text: str, start: int, end: int, suffix: str) -> Bound | None:
    if after := bound_after(text, end, suffix):
        return after[0]
    before = text[max(0, start - 24) : start]
    if stated := next((bound for cue, bound in _BEFORE if cue.search(before)), None):
        return stated
    if not suffix and (noun := _COUNTED_NOUN.match(text, end)):  # `5 адамнан аспайды`
        return read_bound(text, start, noun.end(), noun["suffix"])
    if re.search(f"{LIKE}$", suffix):
        return "about"
    return "under" if _UP_TO.match(text, end) and not tells_of_change(text, end) else None
