"""How likely two facts are to share a column, or a row, in a table that a journalist would make.

A small network, fitted to reference tables by `keste.training.layout`, scores what `pair_features` says of them.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from keste.extraction.schema import MEASURE_NAMES
from keste.extraction.tables.cells import FactCells
from keste.kazakh import lexicon
from keste.kazakh.terms import PLAIN_VERBS, keys, telling_words

Matrix = NDArray[np.float32]
WEIGHTS = Path(__file__).parent / "affinity.safetensors"

_CUES = lexicon.load("cues")
_LEADS = [*map(re.compile, (lexicon.words(_CUES["parts"]), lexicon.words(_CUES["restating"]), r"\($", "[–:-] ?$"))]
_SORTS = ("count", "KZT", "%", "former", "change")
_COMMON = 0.5  # A place that this share of all pairs has in common relates none of them.


def affinities(facts: Sequence[FactCells], weights: dict[str, Matrix] | None = None) -> tuple[Matrix, Matrix]:
    """The chances of one column, and of one row, for each pair of facts in the order of the text."""
    layers = weights or _bundled()
    hidden = np.maximum(0, pair_features(facts) @ layers["hidden"] + layers["hidden_bias"])
    chances = 1 / (1 + np.exp(-np.clip(hidden @ layers["out"] + layers["out_bias"], -30, 30)))
    column, row = (np.triu(chances[..., at], 1) for at in range(2))
    # Whatever the network says, a column has one sort of figure, and the figures of a row have something in common.
    is_related = _equal(f.sentence for f in facts) + _overlaps([keys(f.subject.text) for f in facts])
    if _equal(f.scope.text for f in facts).mean() < _COMMON:
        is_related += _agreement([f.scope.text if f.scope else None for f in facts])[0]
    same_sort = _equal(MEASURE_NAMES.get(f.sort, f.sort) for f in facts)
    across, down = _crossed(facts)
    column = np.where(same_sort * (1 - across), np.maximum(column + column.T, down), -np.inf)
    return column, np.maximum(np.where(is_related, row + row.T, 0), across)


def pair_features(facts: Sequence[FactCells]) -> Matrix:
    """At `[i, j]`, for each fact i before a fact j."""
    sentences, sorts = np.array([f.sentence for f in facts]), _equal(f.sort for f in facts)
    in_sentence, is_later = _equal(sentences), np.triu(np.ones_like(sorts), 1)
    apart, steps = _distances(sentences), _distances(np.arange(len(facts)))
    sizes = np.log10([abs(f.fact.value.number) + 0.1 if f.fact.value else 1 for f in facts])
    starts = np.array([f.fact.place.start for f in facts])
    subjects = [[*telling_words(f.subject.text)] or [""] for f in facts]
    alike_between = (sorts * is_later) @ is_later
    shifted = np.pad(sorts, 1)
    of_pair = [
        *(apart == distance for distance in range(3)),
        *(steps == distance for distance in range(1, 4)),
        np.log1p(apart),
        np.log1p(steps),
        np.log1p(_distances(starts)) / 3,
        _distances(sizes) / 2,
        sorts,
        sorts * in_sentence,
        sorts * (alike_between == 0),
        (1 - sorts) * (alike_between + ((is_later @ (sorts * is_later)) > 0) == 0),
        shifted[2:, 2:],  # In a list of like clauses, the neighbours of two figures of one column are alike too.
        shifted[:-2, :-2],
        _equal(f.fact.value and f.fact.value.unit for f in facts),
        _equal(f.role for f in facts),
        _equal(f.fact.status for f in facts),
        _equal(f.fact.sector for f in facts),
        _equal(f.subject.text for f in facts),
        _equal(f.fact.event for f in facts),
        _overlaps([keys(f.subject.text) for f in facts]),
        _overlaps([keys(words[0]) for words in subjects]),
        _overlaps([keys(words[-1]) for words in subjects]),
        _overlaps([keys(f.event.text) for f in facts]),
        _overlaps([keys(f.trail) for f in facts]),
        *_agreement([f.period.text if f.period else None for f in facts]),
        *_agreement([f.scope.text if f.scope else None for f in facts]),
    ]
    of_fact = [
        *([f.sort == sort for f in facts] for sort in _SORTS),
        *([bool(lead.search(f.lead)) for f in facts] for lead in _LEADS),
        [keys(f.event.text) <= PLAIN_VERBS for f in facts],
        np.log(in_sentence.sum(0)),
        np.log((sorts * in_sentence).sum(0)),
        (in_sentence * is_later).sum(0) == 0,
    ]
    own = np.array(of_fact, dtype=np.float32).T
    first, second = np.broadcast_arrays(own[:, None], own[None])
    return np.concatenate([np.stack(of_pair, -1), first, second], -1, dtype=np.float32)


def _crossed(facts: Sequence[FactCells]) -> tuple[Matrix, Matrix]:
    """Two things that are each given for the same two places or times make a square: its rows, and its columns."""
    thing, setting = (
        _equal((f.subject.text, f.sort) for f in facts),
        _equal((f.scope.text, f.period.text) for f in facts),
    )
    across, down = setting * (1 - thing), thing * (1 - setting)
    return across * (down @ across @ down > 0), down * (across @ down @ across > 0)


@cache
def _bundled() -> dict[str, Matrix]:
    return load_file(WEIGHTS)


def _distances(values: NDArray[np.number]) -> Matrix:
    return np.asarray(np.abs(values - values[:, None]), dtype=np.float32)


def _equal(values: Iterable[Hashable]) -> Matrix:
    numbers: dict[Hashable, int] = {}
    codes = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    return np.asarray(codes == codes[:, None], dtype=np.float32)


def _agreement(values: Sequence[str | None]) -> tuple[Matrix, Matrix, Matrix]:
    """Whether both give the same, both give something else, or only one gives anything."""
    is_given, same = np.array([value is not None for value in values]), _equal(values)
    both = is_given & is_given[:, None]
    return same * both, (1 - same) * both, is_given ^ is_given[:, None]


def _overlaps(sets: Sequence[frozenset[str]]) -> Matrix:
    words = list(frozenset[str]().union(*sets))
    has = np.array([[word in own for word in words] for own in sets], dtype=np.float32)
    return np.asarray(2 * has @ has.T / np.maximum(1, has.sum(1) + has.sum(1)[:, None]), dtype=np.float32)
