"""What people's ratings say: the audit of labels, and how far the judge agrees with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from keste.evaluation.statistics import fleiss_kappa
from keste.types.review import Rating
from keste.types.table import REGIMES

AUDITORS = 2
ACCEPTED = "accepted"
CRITERIA = {
    "fact_checking": "A fact-checker could use it at once",
    "trends": "It makes the main trends and comparisons plain",
    "workflow": "It would go into a spreadsheet or a chart without rework",
}


@dataclass(frozen=True)
class Audit:
    """Of the `items` that two people rated, both `accepted` so many. The interval of that share is Wilson's."""

    regime: str
    items: int
    accepted: int
    interval: tuple[float, float]
    kappa: float | None


@dataclass(frozen=True)
class JudgeCheck:
    """`kappas` are by criterion, over the `shared` items that have several raters.

    `correlation` is Spearman's between the people's Journalistic Value and the judge's, and `gap` their mean distance.
    """

    items: int
    people: int
    value: float
    shared: int
    kappas: dict[str, float | None]
    correlation: float | None
    gap: float | None


def audit_results(ratings: Sequence[Rating]) -> list[Audit]:
    """The ratings are in the order in which they were made, and each item's first two count."""
    results = []
    for regime in REGIMES:
        items = _by_item(rating for rating in ratings if rating.regime == regime).values()
        if votes := [[each[ACCEPTED] for each in scores[:AUDITORS]] for scores in items if len(scores) >= AUDITORS]:
            accepted = sum(map(all, votes))
            low, high = proportion_confint(accepted, len(votes), method="wilson")
            results.append(Audit(regime, len(votes), accepted, (float(low), float(high)), fleiss_kappa(votes)))
    return results


def check_judge(ratings: Sequence[Rating], judged: Sequence[Mapping[str, float]]) -> JudgeCheck | None:
    """An item is a record's number."""
    if not (items := _by_item(ratings)):
        return None
    values = {item: (fmean(s for each in scores for s in each.values()) - 1) / 4 for item, scores in items.items()}
    shared = [scores for scores in items.values() if len(scores) > 1]
    raters = min(map(len, shared), default=0)  # Fleiss' κ needs the same number for every item.
    kappas = {c: fleiss_kappa([[each[c] for each in scores[:raters]] for scores in shared]) for c in CRITERIA if shared}
    pairs = [
        (value, judged[int(at)][regime])
        for (at, regime), value in values.items()
        if judged and regime in judged[int(at)]
    ]
    varies = len(pairs) > 2 and all(len(set(side)) > 1 for side in zip(*pairs, strict=True))
    return JudgeCheck(
        len(items),
        len({rating.author for rating in ratings}),
        fmean(values.values()),
        len(shared),
        kappas,
        float(stats.spearmanr(*zip(*pairs, strict=True)).statistic) if varies else None,
        fmean(abs(own - judges) for own, judges in pairs) if pairs else None,
    )


def _by_item(ratings: Iterable[Rating]) -> dict[tuple[str, str], list[dict[str, int]]]:
    items = defaultdict(list)
    for rating in ratings:
        items[rating.item, rating.regime].append(rating.scores)
    return items
