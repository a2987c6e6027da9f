"""Words of rising, falling and planning. All patterns here expect lower-case text."""

import re
from typing import Literal

from keste.kazakh import lexicon

_CUES = lexicon.load("cues")
_CHANGE = re.compile(lexicon.words([*_CUES["rising"], *_CUES["falling"], *_CUES["moving"]]))
_DIRECTION = re.compile(
    f"(?P<up>{lexicon.words(_CUES['rising'] + _CUES['more'])})|{lexicon.words(_CUES['falling'] + _CUES['less'])}"
)
_RISING, _FALLING, _PLANNING = (re.compile(lexicon.words(_CUES[name])) for name in ("rising", "falling", "planning"))
_INTENDING = re.compile(lexicon.words(_CUES["intending"]) + r"|\w{3}[мбп](?:ақ|ек)(?:шы|ші|п[ыі]з)?$|т[ыі]н болады$")
_GUESSING = re.compile(lexicon.words(_CUES["guessing"]) + "$")
_FINITE_VERB = re.compile(r"\w{3}[дт][ыі],")
# How far a clause's verb is looked for, so that one endless sentence takes linear time.
_REACH = 200


def tells_of_change(text: str, position: int) -> bool:
    """Whether a verb of change follows, up to the next finite verb."""
    stop = _FINITE_VERB.search(text, position, position + _REACH)
    return bool(_CHANGE.search(text, position, stop.end() if stop else position + _REACH))


def direction_of(phrase: str) -> Literal["up", "down"] | None:
    """The way that the phrase's first word of rising or falling points."""
    match = _DIRECTION.search(phrase)
    return None if not match else "up" if match["up"] else "down"


def verb_direction(phrase: str) -> Literal["up", "down"] | None:
    """The same, but by verbs alone: `аз қамтылған` is no fall. None where the phrase has both."""
    rises, falls = bool(_RISING.search(phrase)), bool(_FALLING.search(phrase))
    return None if rises == falls else "up" if rises else "down"


def tells_of_plan(phrase: str) -> bool:
    return bool(_PLANNING.search(phrase))


def status_of(event: str) -> Literal["planned", "conditional"] | None:
    """What the verb itself says: `салынбақ`, `ашылатын болады`, `өсуі мүмкін`. The plain future is also the present."""
    return "planned" if _INTENDING.search(event) else "conditional" if _GUESSING.search(event) else None
