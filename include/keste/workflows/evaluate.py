"""Evaluate a model on a registered benchmark: predict, score, judge, report. Steps pass each other keys of objects."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from keste.caching import digest
from keste.errors import QualityError
from keste.evaluation.analysis import analyse
from keste.evaluation.report import DECIDING, Analysis, Report
from keste.evaluation.statistics import verdict
from keste.evaluation.summary import Judged, SystemScores, compared, measures_of, score_all, score_system, summarise
from keste.extraction.ablations import ABLATIONS, ENGINE_OF_ABLATION, Ablation
from keste.extraction.generative.schema import NEWS
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.settings import ServerSettings
from keste.store.cache import StoredCache
from keste.store.store import Store
from keste.types.example import Example, Prediction
from keste.workflows.candidates import rivals
from keste.workflows.datasets import Benchmark, load_examples, named_benchmark
from keste.workflows.handover import get, put
from keste.workflows.judging import judge_all
from keste.workflows.reports import CANDIDATE, SERVING, Predicted, last_evaluation, publish_report
from keste.workflows.serving import serving_recipe, stored_pipeline

log = logging.getLogger(__name__)

_PREDICTIONS = list[Prediction]


@dataclass(frozen=True)
class _Scored:
    scores: SystemScores
    baseline: list[dict[str, float]] | None
    ablations: dict[str, list[dict[str, float]]]
    analysis: Analysis


def predict(
    store: Store,
    run_id: str,
    name: str,
    candidate: str | Path | None,
    *,
    engine: str | None = None,
    with_ablations: bool,
) -> str:
    """A candidate is compared with the serving model, and the serving model with its last evaluation."""
    benchmark = named_benchmark(store, name)
    schema = None if benchmark.schema == NEWS else benchmark.schema
    system, baseline = rivals(store, candidate, schema) if candidate else (serving_recipe(store, engine, schema), None)
    ablations = [each for each in ABLATIONS if ENGINE_OF_ABLATION.get(each, system.engine) == system.engine]
    return predict_with(store, run_id, benchmark, system, baseline, ablations if with_ablations else ())


def predict_with(
    store: Store, run_id: str, benchmark: Benchmark, recipe: Recipe, rival: Recipe | None, ablations: Sequence[Ablation]
) -> str:
    dataset, pipeline = benchmark.key, stored_pipeline(store, recipe)
    predictions = _predictions(store, dataset, pipeline, CANDIDATE if rival else SERVING)
    ablated = {ABLATIONS[name]: _predictions(store, dataset, pipeline.ablated(name), name) for name in ablations}
    del pipeline  # Two language models may not fit at once.
    system = "candidate" if rival else "serving" if recipe.engine == "extractive" else "serving, generative"
    baseline, before = (
        (SERVING, _predictions(store, dataset, stored_pipeline(store, rival), SERVING))
        if rival
        else last_evaluation(store, dataset, system, run_id)
    )
    predicted = Predicted(
        run_id, benchmark.name, dataset, system, predictions, baseline, before, ablated, recipe.regimes[-1]
    )
    return put(store, predicted, Predicted)


def predictions_of(store: Store, dataset: str, recipe: Recipe, name: str) -> list[Prediction]:
    return get(store, _predictions(store, dataset, stored_pipeline(store, recipe), name), _PREDICTIONS)


def score(store: Store, predicted_key: str) -> str:
    """Earlier predictions are scored again, so that a change to the measures is never taken for one in the model."""
    predicted, examples, predictions = _load(store, predicted_key)
    scores, before = score_system(examples, predictions), predicted.baseline_predictions
    scored = _Scored(
        scores,
        baseline=measures_of(score_all(examples, get(store, before, _PREDICTIONS))) if before else None,
        ablations={
            name: measures_of(score_all(examples, get(store, key, _PREDICTIONS), predicted.ablated_regime))
            for name, key in predicted.ablations.items()
        },
        analysis=analyse(examples, predictions, scores.overall),
    )
    return put(store, scored, _Scored)


def judge(store: Store, predicted_key: str, settings: ServerSettings | None) -> str:
    _, examples, predictions = _load(store, predicted_key)
    return put(store, judge_all(store, settings, examples, predictions) if settings else Judged(), Judged)


def report(store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report:
    """A judge that failed fails the run, but only after the report has been stored without it."""
    made = save_report(store, predicted_key, scored_key, judged_key)
    if get(store, judged_key, Judged).has_failed:
        raise QualityError(f"the report has no Journalistic Value: {made.summary.unjudged}")
    return made


def save_report(store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report:
    (predicted, examples, predictions), scored = _load(store, predicted_key), get(store, scored_key, _Scored)
    judged = get(store, judged_key, Judged)
    change = compared(scored.baseline, measures_of(scored.scores.overall), DECIDING) if scored.baseline else None
    whole = measures_of(score_all(examples, predictions, predicted.ablated_regime)) if scored.ablations else []
    made = Report(
        predicted.run_id,
        datetime.now(UTC),
        predicted.benchmark,
        CANDIDATE if predicted.system == "candidate" else SERVING,
        predicted.baseline,
        verdict(change.differences) if change else None,
        change,
        summarise(scored.scores, judged),
        {name: compared(whole, ablated, ("coverage", "accuracy")) for name, ablated in scored.ablations.items()},
        scored.analysis,
        judged.values,
    )
    return publish_report(store, predicted, made)


def _predictions(store: Store, dataset: str, pipeline: Pipeline, name: str) -> str:
    cache, asked = StoredCache(store.database), digest("predictions", dataset, pipeline.recipe.fingerprint())
    if key := cache.get(asked):
        return key
    examples, predictions = load_examples(store, dataset), []
    for extraction in pipeline.extract(example.article for example in examples):
        # A language model's answer is its tables. The facts are only Keste's reading of them.
        facts = None if pipeline.recipe.generation else extraction.facts
        found = (extraction.tables, extraction.removed, extraction.repeats, extraction.failures)
        predictions.append(Prediction(extraction.id, facts, *found))
        if len(predictions) % 100 == 0 or len(predictions) == len(examples):
            log.info("Predicted %d of %d articles: %s.", len(predictions), len(examples), name)
    cache.put(asked, key := put(store, predictions, _PREDICTIONS, "evaluations"))
    return key


def _load(store: Store, key: str) -> tuple[Predicted, list[Example], list[Prediction]]:
    predicted = get(store, key, Predicted)
    return predicted, load_examples(store, predicted.dataset), get(store, predicted.predictions, _PREDICTIONS)
