"""Intervals, the paired bootstrap, Holm's correction and Fleiss' κ (equations 25 to 27)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats import inter_rater, multitest

DRAWS, SEED, ALPHA = 10_000, 42, 0.05
# With ten records, the paired bootstrap raises a false alarm 13% of the time.
FEWEST_RECORDS = 30

Scores = Sequence[Mapping[str, float]]  # The measures of each record.
Verdict = Literal["better", "worse", "no clear difference", "too few articles to tell"]


@dataclass(frozen=True)
class Estimate:
    """A mean over `records`, and its 95% interval. One record gives no interval."""

    mean: float
    interval: tuple[float, float] | None
    records: int


@dataclass(frozen=True)
class Difference:
    """The second system less the first. `p` is Holm's, and None where the records are too few."""

    change: Estimate
    p: float | None

    @property
    def is_clear(self) -> bool:
        return self.p is not None and self.p < ALPHA


def estimate(values: Sequence[float]) -> Estimate:
    return _bootstrap(values)[0]


def estimates(scores: Scores, measures: Sequence[str]) -> dict[str, Estimate]:
    """Each measure that some record has."""
    columns = {name: [record[name] for record in scores if name in record] for name in measures}
    return {name: estimate(values) for name, values in columns.items() if values}


def paired(first: Scores, second: Scores, name: str) -> list[tuple[float, float]]:
    """The records that both systems are scored on.

    Silence on an article with no facts is in no mean, but it is worth 1 against a system that says something there.
    """
    pairs = ((one.get(name), other.get(name)) for one, other in zip(first, second, strict=True))
    return [
        (1 if one is None else one, 1 if other is None else other)
        for one, other in pairs
        if (one, other) != (None, None)
    ]


def differences(first: Scores, second: Scores, measures: Sequence[str]) -> dict[str, Difference]:
    """Record by record, with the measures corrected as one family."""
    found = {}
    for name in measures:
        if gains := [after - before for before, after in paired(first, second, name)]:
            change, means = _bootstrap(gains)
            # Centring the differences moves every resampled mean by the observed one.
            as_extreme = np.abs(means - change.mean) >= abs(change.mean) - 1e-12
            found[name] = Difference(
                change, (1 + int(as_extreme.sum())) / (DRAWS + 1) if len(gains) >= FEWEST_RECORDS else None
            )
    tested = {name: each.p for name, each in found.items() if each.p is not None}
    corrected = holm(list(tested.values()))
    return found | {name: replace(found[name], p=p) for name, p in zip(tested, corrected, strict=True)}


def verdict(found: Mapping[str, Difference]) -> Verdict:
    """A clear loss on any measure outweighs a gain on another."""
    if not any(each.p is not None for each in found.values()):
        return "too few articles to tell"
    clear = [each.change.mean for each in found.values() if each.is_clear]
    return "no clear difference" if not clear else "worse" if min(clear) < 0 else "better"


def holm(p_values: Sequence[float]) -> list[float]:
    return [float(p) for p in multitest.multipletests(p_values, method="holm")[1]] if p_values else []


def fleiss_kappa(ratings: Sequence[Sequence[object]]) -> float | None:
    """One row an item, and one column a rater. None where all ratings are the same, so that chance explains them."""
    counts, categories = inter_rater.aggregate_raters(np.array(ratings))
    return float(inter_rater.fleiss_kappa(counts)) if len(categories) > 1 else None


def _bootstrap(values: Sequence[float]) -> tuple[Estimate, NDArray[np.float64]]:
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean, None, len(values)), np.array([mean])
    result = stats.bootstrap((values,), np.mean, n_resamples=DRAWS, batch=250, method="percentile", rng=SEED)
    low, high = map(float, result.confidence_interval)
    return Estimate(mean, (low, high), len(values)), result.bootstrap_distribution
