"""Stage 5: group chunks into themes by k-means++ and the elbow rule."""

from collections import defaultdict

import numpy as np

from keste.extraction.chunks import Vectors

ELBOW = 0.05
MOST_CLUSTERS = 8


def find_clusters(vectors: Vectors, chunks: list[range]) -> list[list[int]]:
    """The sentences of each theme, in the order of the text."""
    means = np.array([vectors[chunk].mean(axis=0) for chunk in chunks])
    clusters: dict[int, list[int]] = defaultdict(list)
    for label, chunk in zip(_labels(means), chunks, strict=True):
        clusters[label] += chunk
    return list(clusters.values())


def _labels(points: Vectors) -> list[int]:
    """The first k at which one more cluster gains under 5%. Where there is none, the most that are allowed."""
    distinct = len(np.unique(points, axis=0))
    if distinct < 3:  # A second cluster takes all the inertia away, so there is no elbow to look for.
        return [int(not np.array_equal(point, points[0])) for point in points]
    from sklearn.cluster import KMeans  # A second of start-up that most articles never need.

    fits = (
        KMeans(k, init="k-means++", n_init=3, random_state=42).fit(points)
        for k in range(1, min(distinct, MOST_CLUSTERS) + 1)
    )
    best = first = next(fits)
    for fit in fits:
        if best.inertia_ - fit.inertia_ < ELBOW * first.inertia_:
            break
        best = fit
    return [int(label) for label in best.labels_]
