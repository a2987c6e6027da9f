"""Evaluate a model on a registered benchmark: predict, score, judge, report. Steps pass each other keys of objects."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from keste.corpus.identity import digest
from keste.errors import QualityError
from keste.evaluation.analysis import analyse
from keste.evaluation.report import DECIDING, Analysis, Report
from keste.evaluation.statistics import verdict
from keste.evaluation.summary import Judged, SystemScores, compared, measures_of, score_all, score_system, summarise
from keste.evaluation.text import report_lines
from keste.extraction.ablations import ABLATIONS
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.kazakh.dates import ALMATY
from keste.settings import JudgeSettings
from keste.store.cache import StoredCache
from keste.store.evaluations import Evaluation, find_evaluations, save_evaluation
from keste.store.store import Store
from keste.types.example import Example, Prediction
from keste.workflows.datasets import dataset_key, load_examples
from keste.workflows.judging import judge_all

log = logging.getLogger(__name__)

_Value = TypeVar("_Value")
_SERVING, _CANDIDATE = "the serving model", "the candidate"
_PREDICTIONS = list[Prediction]


@dataclass(frozen=True)
class _Predicted:
    run_id: str
    benchmark: str
    dataset: str
    system: str
    predictions: str
    baseline: str | None
    baseline_predictions: str | None
    ablations: dict[str, str]


@dataclass(frozen=True)
class _Scored:
    scores: SystemScores
    baseline: list[dict[str, float]] | None
    ablations: dict[str, list[dict[str, float]]]
    analysis: Analysis


def predict(store: Store, run_id: str, benchmark: str, candidate: Path | None, *, with_ablations: bool) -> str:
    """A candidate is compared with the serving model, and the serving model with its last evaluation."""
    dataset = dataset_key(store, benchmark)
    pipeline = Pipeline(Recipe(weights=candidate) if candidate else Recipe())
    predictions = _predictions(store, dataset, pipeline, _CANDIDATE if candidate else _SERVING)
    baseline: str | None
    before: str | None
    if candidate:
        baseline, before = _SERVING, _predictions(store, dataset, Pipeline(Recipe()), _SERVING)
    else:
        baseline, before = _last_evaluation(store, dataset, run_id)
    ablations = {
        words: _predictions(store, dataset, pipeline.ablated(name), name)
        for name, words in ABLATIONS.items()
        if with_ablations
    }
    system = "candidate" if candidate else "serving"
    return _put(
        store, _Predicted(run_id, benchmark, dataset, system, predictions, baseline, before, ablations), _Predicted
    )


def score(store: Store, predicted_key: str) -> str:
    """Earlier predictions are scored again, so that a change to the measures is never taken for one in the model."""
    predicted, examples, predictions = _load(store, predicted_key)
    scores, before = score_system(examples, predictions), predicted.baseline_predictions
    scored = _Scored(
        scores,
        baseline=measures_of(score_all(examples, _get(store, before, _PREDICTIONS))) if before else None,
        ablations={
            name: measures_of(score_all(examples, _get(store, key, _PREDICTIONS), "dynamic"))
            for name, key in predicted.ablations.items()
        },
        analysis=analyse(examples, predictions, scores.overall),
    )
    return _put(store, scored, _Scored)


def judge(store: Store, predicted_key: str, settings: JudgeSettings | None) -> str:
    _, examples, predictions = _load(store, predicted_key)
    return _put(store, judge_all(store, settings, examples, predictions) if settings else Judged(), Judged)


def report(store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report:
    """A judge that failed fails the run, but only after the report has been stored without it."""
    (predicted, examples, predictions), scored = _load(store, predicted_key), _get(store, scored_key, _Scored)
    judged = _get(store, judged_key, Judged)
    change = compared(scored.baseline, measures_of(scored.scores.overall), DECIDING) if scored.baseline else None
    whole = measures_of(score_all(examples, predictions, "dynamic")) if scored.ablations else []
    made = Report(
        predicted.run_id,
        datetime.now(UTC),
        predicted.benchmark,
        _CANDIDATE if predicted.system == "candidate" else _SERVING,
        predicted.baseline,
        verdict(change.differences) if change else None,
        change,
        summarise(scored.scores, judged),
        {name: compared(whole, ablated, ("coverage", "accuracy")) for name, ablated in scored.ablations.items()},
        scored.analysis,
    )
    means = (
        estimate.mean if (estimate := made.summary.measures.get(name)) else None for name in ("coverage", "accuracy")
    )
    names = (predicted.benchmark, predicted.dataset, predicted.system, predicted.predictions, _put(store, made, Report))
    with store.database.writing() as connection:
        save_evaluation(connection, Evaluation(made.run_id, made.made_at, *names, made.verdict, *means))
    for line in report_lines(made):
        log.info("%s", line)
    if judged.has_failed:
        raise QualityError(f"the report has no Journalistic Value: {judged.unjudged}")
    return made


def load_report(store: Store, evaluation: Evaluation) -> Report:
    return _get(store, evaluation.report, Report)


def _last_evaluation(store: Store, dataset: str, run_id: str) -> tuple[str, str] | tuple[None, None]:
    """Its name for a reader, and the key of its predictions."""
    with store.database.reading() as connection:
        found = find_evaluations(connection, 2, dataset=dataset, system="serving")
    if earlier := next((each for each in found if each.run_id != run_id), None):
        return f"the run of {earlier.made_at.astimezone(ALMATY):%Y-%m-%d %H:%M}", earlier.predictions
    return None, None


def _predictions(store: Store, dataset: str, pipeline: Pipeline, name: str) -> str:
    cache, asked = StoredCache(store.database), digest("predictions", dataset, pipeline.recipe.fingerprint())
    if key := cache.get(asked):
        return key
    examples, predictions = load_examples(store, dataset), []
    for extraction in pipeline.extract(example.article for example in examples):
        predictions.append(Prediction(**vars(extraction)))
        if len(predictions) % 100 == 0 or len(predictions) == len(examples):
            log.info("Predicted %d of %d articles: %s.", len(predictions), len(examples), name)
    cache.put(asked, key := _put(store, predictions, _PREDICTIONS))
    return key


def _load(store: Store, key: str) -> tuple[_Predicted, list[Example], list[Prediction]]:
    predicted = _get(store, key, _Predicted)
    return predicted, load_examples(store, predicted.dataset), _get(store, predicted.predictions, _PREDICTIONS)


def _put(store: Store, value: _Value, kind: type[_Value]) -> str:
    return store.objects.put("evaluations", TypeAdapter(kind).dump_json(value), ".json")


def _get(store: Store, key: str, kind: type[_Value]) -> _Value:
    return TypeAdapter(kind).validate_json(store.objects.get(key))
