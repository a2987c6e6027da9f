"""Fit the network that says which facts share a column or a row."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.neural_network import MLPClassifier

from keste.extraction.tables.affinity import Matrix, pair_features
from keste.extraction.tables.cells import FactCells

Place = tuple[int, int, int]  # table, row and column

_NETWORKS, _WIDTH, _DECAY, _EPOCHS = 4, 32, 0.3, 40


@dataclass(frozen=True)
class LaidOut:
    """An article's facts, and where a reference puts each. It may leave one out."""

    facts: Sequence[FactCells]
    places: Sequence[Place | None]


def fit_affinity(articles: Sequence[LaidOut]) -> dict[str, Matrix]:
    """Several networks side by side as one, with their logits averaged."""
    features, answers, weights = [], [], []
    for article in articles:
        placed = [(at, place) for at, place in enumerate(article.places) if place]
        scored = pair_features(article.facts)
        for (first, one), (second, other) in combinations(placed, 2):
            features.append(scored[first, second])
            answers.append([one[::2] == other[::2], one[:2] == other[:2]])
            weights.append(1 / len(placed))  # One long list must not outweigh ten short reports.
    networks = [
        MLPClassifier((_WIDTH,), alpha=_DECAY, learning_rate_init=3e-3, max_iter=_EPOCHS, random_state=seed)
        for seed in range(_NETWORKS)
    ]
    with warnings.catch_warnings(action="ignore"):  # It stops early on purpose.
        for network in networks:
            network.fit(np.array(features), np.array(answers), sample_weight=np.array(weights) / np.mean(weights))
    layers = {
        "hidden": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.hstack([network.intercepts_[0] for network in networks]),
        "out": np.vstack([network.coefs_[1] for network in networks]) / _NETWORKS,
        "out_bias": np.mean([network.intercepts_[1] for network in networks], axis=0),
    }
    return {name: np.ascontiguousarray(layer, dtype=np.float32) for name, layer in layers.items()}
