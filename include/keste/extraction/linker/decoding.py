"""From the head's scores to words."""

from collections.abc import Iterator

import torch
from torch import Tensor

from keste.extraction.linker.config import LONGEST_SPAN, TAGS
from keste.extraction.linker.reading import Reading
from keste.kazakh.terms import overlap
from keste.types.fact import ENTITY_KINDS, EntityKind

_CANDIDATES = 12
_LIKELY = 0.3
_MOST_PIECES = 3
_STEM_LETTERS = 4
_JOINTS = ("«", "»", '"', ",", "№", "және", "мен", "пен", "бен")


def best_span(reading: Reading, view: list[int], logits: Tensor) -> range | None:
    """The span that agrees most with all the likely ones.

    A place named three times splits its chance three ways, and would lose to "none" if each stood alone.
    """
    chances, columns = logits.softmax(-1).topk(_CANDIDATES)
    spans = [_span(view, column) for column in columns.tolist()]
    stems = [_stems(reading, span) for span in spans]
    agreement = torch.tensor([[overlap(these, those) for those in stems] for these in stems])
    return spans[int((agreement @ chances + chances / 10).argmax())] or None


def best_subject(reading: Reading, view: list[int], logits: Tensor, figure: range, event: range) -> list[range]:
    """Up to three runs of the words with the highest expected F1. Empty only where the figure stands alone."""
    chances, places = logits.sigmoid().topk(min(_CANDIDATES, len(view)))
    likely = [
        (view[place], chance)
        for place, chance in zip(places.tolist(), chances.tolist(), strict=True)
        if view[place] >= 0 and view[place] not in figure and reading.word(view[place])[0].isalnum()
    ]
    # What the event says, the subject need not say again, unless that leaves it nothing likely.
    if any(chance > _LIKELY and word not in event for word, chance in likely):
        likely = [(word, chance) for word, chance in likely if word not in event]
    if not likely:
        return []
    sums = torch.tensor([chance for _, chance in likely]).cumsum(0)
    chosen = dict(likely[: int((sums / (sums[-1] + torch.arange(1, len(likely) + 1))).argmax()) + 1])
    pieces = sorted(_runs(reading, sorted(chosen)), key=lambda run: -sum(chosen.get(word, 0) for word in run))
    return sorted(pieces[:_MOST_PIECES], key=lambda run: run.start)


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


def _runs(reading: Reading, words: list[int]) -> list[range]:
    """Chosen words as runs, which go on over a quotation mark, a comma or `және`."""
    runs: list[range] = []
    for word in words:
        gap = range(runs[-1].stop, word) if runs else None
        if gap is not None and len(gap) <= 1 and _is_joined(reading, runs[-1].start, word, gap):
            runs[-1] = range(runs[-1].start, word + 1)
        else:
            runs.append(range(word, word + 1))
    return runs


def _is_joined(reading: Reading, first: int, last: int, gap: range) -> bool:
    in_one_sentence = bool(reading.word_sentences[first] == reading.word_sentences[last])
    return in_one_sentence and all(reading.word(at) in _JOINTS for at in gap)
