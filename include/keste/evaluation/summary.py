"""From the scores of records to means, intervals and comparisons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from keste.evaluation.report import JOURNALISTIC_VALUE, Comparison, Share, Summary
from keste.evaluation.scoring import FIELDS, MEASURES, RecordScore, score_record
from keste.evaluation.statistics import Scores, differences, estimate, estimates, paired
from keste.types.example import Example, Prediction
from keste.types.table import REGIMES, Regime

_PAPERS_MEASURES = ("coverage", "accuracy", "compression", "structure", JOURNALISTIC_VALUE)


@dataclass(frozen=True)
class SystemScores:
    """Each record's score, and where the system gives both regimes, that of each regime's tables."""

    overall: list[RecordScore]
    regimes: dict[Regime, list[RecordScore]]


@dataclass(frozen=True)
class Judged:
    """Each record's Journalistic Value by regime, or why there is none."""

    values: list[dict[str, float]] = field(default_factory=list)
    unjudged: str | None = "no judge is set"
    has_failed: bool = False


def score_all(
    examples: Sequence[Example], predictions: Sequence[Prediction], regime: Regime | None = None
) -> list[RecordScore]:
    return [
        score_record(example, prediction, regime) for example, prediction in zip(examples, predictions, strict=True)
    ]


def score_system(examples: Sequence[Example], predictions: Sequence[Prediction]) -> SystemScores:
    regimes = REGIMES if len({table.regime for prediction in predictions for table in prediction.tables}) > 1 else ()
    return SystemScores(
        score_all(examples, predictions), {regime: score_all(examples, predictions, regime) for regime in regimes}
    )


def measures_of(scores: Sequence[RecordScore]) -> list[dict[str, float]]:
    return [dict(score.measures) for score in scores]


def compared(first: Scores, second: Scores, measures: Sequence[str]) -> Comparison:
    """The means are over the same pairs as the differences, so that they agree."""
    pairs = {name: found for name in measures if (found := paired(first, second, name))}
    before, after = (
        {name: estimate([pair[side] for pair in found]) for name, found in pairs.items()} for side in (0, 1)
    )
    return Comparison(before, after, differences(first, second, measures))


def summarise(scores: SystemScores, judged: Judged) -> Summary:
    overall = measures_of(scores.overall)
    regimes = {regime: measures_of(each) for regime, each in scores.regimes.items()}
    for at, values in enumerate(judged.values):
        if values:
            overall[at][JOURNALISTIC_VALUE] = fmean(values.values())
            for regime, measures in regimes.items():
                measures[at][JOURNALISTIC_VALUE] = values[regime]
    counts = sum((Counter(score.counts) for score in scores.overall), Counter[str]())
    return Summary(
        records=len(overall),
        measures=estimates(overall, (*MEASURES, JOURNALISTIC_VALUE)),
        counts={name: counts[name] for name in ("gold", "predicted", "matched", "cells", "right_cells")},
        fields=[Share(name, counts[name], counts["paired"]) for name in FIELDS if counts["paired"]],
        regimes=compared(regimes["static"], regimes["dynamic"], _PAPERS_MEASURES) if regimes else None,
        unjudged=judged.unjudged,
    )
