"""Words of rising and falling. All patterns here expect lower-case text."""

import re
from typing import Literal

from keste.kazakh import lexicon

_CUES = lexicon.load("cues")
_CHANGE = re.compile(lexicon.words([*_CUES["rising"], *_CUES["falling"], *_CUES["moving"]]))
_DIRECTION = re.compile(
    f"(?P<up>{lexicon.words(_CUES['rising'] + _CUES['more'])})|{lexicon.words(_CUES['falling'] + _CUES['less'])}"
)
# How far a clause's verb is looked for, so that one endless sentence takes linear time.
_REACH = 200


def tells_of_change(text: str, position: int) -> bool:
    """Whether a verb of change follows in the sentence."""
    return bool(_CHANGE.search(text, position, position + _REACH))


def direction_of(phrase: str) -> Literal["up", "down"] | None:
    """The way that the phrase's first word of rising or falling points."""
    match = _DIRECTION.search(phrase)
    return None if not match else "up" if match["up"] else "down"
