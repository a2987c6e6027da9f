"""From the head's scores to words."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from torch import Tensor

from keste.extraction.linker.config import LONGEST_SPAN, TAGS
from keste.extraction.linker.reading import Reading
from keste.kazakh.terms import overlap
from keste.types.fact import ENTITY_KINDS, EntityKind

_CANDIDATES = 12
_LIKELY = 0.3
_MOST_PIECES = 3
_STEM_LETTERS = 4
_PIECES_TRIED = 7
_CLOSE = 0.5  # A field with this much in common with the right one tells a reader the same.
_EXACT = 0.5  # What it is worth to be exact, beside being close.
_WHOLE = 0.05  # What it is worth that a piece starts and ends where phrases do, beside its words.


def best_span(reading: Reading, view: list[int], logits: Tensor) -> tuple[range | None, float]:
    """The span that agrees most with all the likely ones, and the chance that it is close to the right one.

    A place named three times splits its chance three ways, and would lose to "none" if each stood alone.
    """
    chances, columns = logits.softmax(-1).topk(_CANDIDATES)
    spans = [_span(view, column) for column in columns.tolist()]
    stems = [_stems(reading, span) for span in spans]
    agreement = np.array([[overlap(these, those) for those in stems] for these in stems])
    close = (agreement >= _CLOSE) @ chances.numpy()
    best = int((close + (agreement @ chances.numpy()) * _EXACT).argmax())
    return spans[best] or None, float(close[best])


def best_subject(
    reading: Reading, view: list[int], logits: Tensor, figure: range, event: range
) -> tuple[list[range], float]:
    """Up to three whole phrases with the highest expected F1, and that F1. None only where the figure stands alone."""
    inside, opens, closes = logits.sigmoid().numpy().T.astype(float)
    places = [place for place in np.argsort(-inside)[:_CANDIDATES].tolist() if _may_name(reading, view[place], figure)]
    # What the event says, the subject need not say again, unless that leaves it nothing likely.
    if any(inside[place] > _LIKELY and view[place] not in event for place in places):
        places = [place for place in places if view[place] not in event]
    sums, expected = np.concatenate([[0], inside.cumsum()]), inside[places].sum()
    wholeness = {
        (first, last): math.log(opens[first] * closes[last] * inside[first : last + 1].min() + 1e-12) / 3
        for first in places
        for last in places
        if 0 <= last - first == view[last] - view[first] < LONGEST_SPAN
        and reading.word_sentences[view[first]] == reading.word_sentences[view[last]]
        and not view[first] < figure.start < view[last]
    }

    def f1(pieces: Sequence[tuple[int, int]]) -> float:
        found = sum(sums[last + 1] - sums[first] for first, last in pieces)
        return float(2 * found / (expected + sum(last + 1 - first for first, last in pieces)))

    likeliest = sorted(sorted(wholeness, key=wholeness.__getitem__)[-_PIECES_TRIED:])
    subjects = [
        pieces
        for count in range(1, _MOST_PIECES + 1)
        for pieces in combinations(likeliest, count)
        if all(one[1] < other[0] for one, other in pairwise(pieces))
    ]
    best = max(subjects, key=lambda each: f1(each) + _WHOLE * sum(map(wholeness.__getitem__, each)), default=())
    return _joined([range(view[first], view[last] + 1) for first, last in best]), f1(best) if best else 0.0


def without_next_item(reading: Reading, figure: int, subject: list[range]) -> list[range]:
    """In `5 мектеп, 3 аурухана салынды`, what follows the 3 is no part of the subject of the 5."""
    if figure + 1 == len(reading.figures):
        return subject
    (_, last), (next_first, next_last) = reading.figure_words[figure : figure + 2].tolist()
    is_listed = reading.word(next_first - 1) == "," and range(last + 1, next_first - 1) in subject
    return [piece for piece in subject if not (is_listed and piece.start == next_last + 1)]


def with_paired_marks(reading: Reading, words: range) -> range:
    """Take in the quotation mark or bracket that a span opens or closes without its partner."""
    inside = [reading.word(at) for at in words]
    before = reading.word(words.start - 1) if words.start else ""
    after = reading.word(words.stop) if words.stop < len(reading.words) else ""
    for opening, closing in ("«»", "()", '""'):
        unclosed = inside.count(opening) % 2 if opening == closing else inside.count(opening) - inside.count(closing)
        if unclosed > 0 and after == closing:
            return range(words.start, words.stop + 1)
        if unclosed and before == opening:
            return range(words.start - 1, words.stop)
    return words


def tagged_names(logits: Tensor) -> Iterator[tuple[range, EntityKind]]:
    tags = [TAGS[tag] for tag in logits.argmax(-1).tolist()]
    start = 0
    for at, tag in enumerate([*tags[1:], "O"], 1):
        if tag != "I-" + tags[at - 1][2:]:
            if tags[start] != "O":
                yield range(start, at), next(kind for kind in ENTITY_KINDS if kind == tags[start][2:])
            start = at


def _span(view: list[int], column: int) -> range:
    place, extra = divmod(column - 1, LONGEST_SPAN)
    is_in_view = column and place + extra < len(view) and view[place + extra] >= 0
    return range(view[place], view[place] + extra + 1) if is_in_view else range(0)


def _stems(reading: Reading, words: range) -> set[str]:
    return {word[:_STEM_LETTERS].lower() for at in words if (word := reading.word(at))[0].isalnum()}


def _may_name(reading: Reading, word: int, figure: range) -> bool:
    return word >= 0 and word not in figure and reading.word(word)[0].isalnum()


def _joined(pieces: list[range]) -> list[range]:
    joined = pieces[:1]
    for piece in pieces[1:]:
        joined[-1:] = [range(joined[-1].start, piece.stop)] if joined[-1].stop == piece.start else [joined[-1], piece]
    return joined
