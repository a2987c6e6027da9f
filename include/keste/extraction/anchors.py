"""Stage 4: the sentences that may hold evidence."""

import re
from collections.abc import Sequence

from keste.extraction.document import Document, Sentence
from keste.types.fact import Entity

_INNER_CAPITAL = re.compile(r"(?<=[^\s–-]) [«\"(]?[A-ZА-ЯӘІҢҒҮҰҚӨҺ]")


def has_surface_cue(sentence: Sentence) -> bool:
    """A figure, a date, or a capital letter that the start of the sentence does not explain."""
    return bool(sentence.figures or sentence.periods or _INNER_CAPITAL.search(sentence.text))


def find_anchors(document: Document, entities: Sequence[Entity], *, literal: bool = False) -> list[Sentence]:
    """Any one cue makes an anchor. The paper's `literal` rule wants a number or date and a name together."""
    naming = {document.sentence_of(entity).index for entity in entities}
    join = all if literal else any
    return [s for s in document.sentences if join((s.figures or s.periods, s.index in naming))]
