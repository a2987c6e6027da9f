"""Stage 3: cut a run of sentences into chunks where the meaning shifts."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

THRESHOLD = 0.72
FEWEST_SENTENCES = 3
MOST_SENTENCES = 15


def find_chunks(vectors: Vectors, *, literal: bool = False) -> list[range]:
    """Chunks of 3 to 15 sentences that together hold them all. Fewer than 3 sentences are one chunk.

    The paper's `literal` rule drops every chunk of another length, and with it most of an article.
    """
    count = len(vectors)
    # similarity[i] is that across the gap before sentence i.
    similarity = [1.0, *(vectors[:-1] * vectors[1:]).sum(axis=1).tolist()]
    gaps = [gap for gap in range(1, count) if similarity[gap] < THRESHOLD]
    if literal:
        chunks = [range(start, stop) for start, stop in pairwise([0, *gaps, count])]
        return [chunk for chunk in chunks if FEWEST_SENTENCES <= len(chunk) <= MOST_SENTENCES]
    cuts = {0, count}
    for gap in sorted(gaps, key=similarity.__getitem__):  # The clearest shifts get to cut first.
        if cuts.isdisjoint(range(gap - FEWEST_SENTENCES + 1, gap + FEWEST_SENTENCES)):
            cuts.add(gap)
    return [piece for start, stop in pairwise(sorted(cuts)) for piece in _short_enough(start, stop, similarity)]


def _short_enough(start: int, stop: int, similarity: list[float]) -> list[range]:
    pieces = []
    while stop - start > MOST_SENTENCES:
        allowed = range(start + FEWEST_SENTENCES, min(start + MOST_SENTENCES, stop - FEWEST_SENTENCES) + 1)
        cut = min(allowed, key=similarity.__getitem__)
        pieces.append(range(start, cut))
        start = cut
    return [*pieces, range(start, stop)]
