"""The steps of `keste_evaluate`, for a benchmark of questions or descriptions."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from keste.batching import batched
from keste.errors import InputError
from keste.evaluation.report import TABLE_MEASURES, Analysis, Report, Summary, WorstArticle
from keste.evaluation.statistics import Estimate, estimates, verdict
from keste.evaluation.summary import compared
from keste.settings import ServerSettings
from keste.store.store import Store
from keste.workflows.candidates import candidate_folder
from keste.workflows.handover import get, put
from keste.workflows.registry import slot_in
from keste.workflows.reports import CANDIDATE, SERVING, Predicted, last_evaluation, publish_report
from keste.workflows.serving import serving_folder
from keste.workflows.table_tasks.datasets import task_dataset
from keste.workflows.table_tasks.tasks import TASKS, System, TableTask

log = logging.getLogger(__name__)

_WORST = 15


@dataclass(frozen=True)
class _Scored:
    scores: list[dict[str, float]]
    baseline: list[dict[str, float]] | None


def predict(
    store: Store,
    run_id: str,
    name: str,
    candidate: str | Path | None,
    *,
    engine: str | None = None,
    with_ablations: bool,
) -> str:
    """The engine `generative` is the decoder reader. Ablations are training runs here, so none is made."""
    found = task_dataset(store, name)
    assert found
    task, dataset = found
    folder = candidate_folder(store, candidate) if candidate else None
    target = slot_in(folder) if folder else task.targets[-1 if engine == "generative" else 0]
    if target not in task.targets:
        raise InputError(f"the candidate is for {target}, and the benchmark {name} has {task.labels}")
    serving = System(target, None if target == "answerer" else serving_folder(store, target))
    systems = (System(target, folder), serving) if folder else (serving, None)
    return predict_with(store, run_id, task, (name, dataset), *systems)


def predict_with(
    store: Store,
    run_id: str,
    task: TableTask[Any, Any],
    benchmark: tuple[str, str],
    system: System,
    rival: System | None,
) -> str:
    items, role = task.load(store, benchmark[1]), f"{'candidate' if rival else 'serving'} {system.target}"

    def predictions(own: System) -> str:
        results: list[object] = []
        for batch in batched(items, 500):
            results += task.predict(store, own, batch)
            log.info("Predicted %d of %d %s.", len(results), len(items), task.labels)
        return store.objects.put("evaluations", task.results.dump_json(results), ".json")

    before = (SERVING, predictions(rival)) if rival else last_evaluation(store, benchmark[1], role, run_id)
    predicted = Predicted(run_id, *benchmark, role, predictions(system), before[0], before[1], labels=task.labels)
    return put(store, predicted, Predicted)


def score(store: Store, predicted_key: str) -> str:
    predicted = get(store, predicted_key, Predicted)
    task, earlier = TASKS[predicted.labels], predicted.baseline_predictions
    items = task.load(store, predicted.dataset)

    def scores(key: str) -> list[dict[str, float]]:
        return list(map(task.score, items, task.results.validate_json(store.objects.get(key))))

    return put(store, _Scored(scores(predicted.predictions), scores(earlier) if earlier else None), _Scored)


def judge(store: Store, predicted_key: str, settings: ServerSettings | None) -> str:
    """Journalistic Value is a measure of tables."""
    return ""


def report(store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report:
    predicted, scored = get(store, predicted_key, Predicted), get(store, scored_key, _Scored)
    task, scores = TASKS[predicted.labels], scored.scores
    items, results = (
        task.load(store, predicted.dataset),
        task.results.validate_json(store.objects.get(predicted.predictions)),
    )
    change = compared(scored.baseline, scores, task.deciding) if scored.baseline else None
    ranked = sorted((own.get(task.deciding[0], 1), at) for at, own in enumerate(scores))
    shown = {at: task.shown(items[at], results[at]) for value, at in ranked[:_WORST] if value < 1}
    made = Report(
        predicted.run_id,
        datetime.now(UTC),
        predicted.benchmark,
        CANDIDATE if predicted.system.startswith("candidate") else SERVING,
        predicted.baseline,
        verdict(change.differences) if change else None,
        change,
        Summary(len(items), estimates(scores, list(TABLE_MEASURES)), {}, [], None, None),
        {},
        Analysis(worst=[WorstArticle(items[at].id, title, scores[at], [line]) for at, (title, line) in shown.items()]),
        labels=task.labels,
        groups=_by_group(items, scores, task.deciding),
    )
    return publish_report(store, predicted, made)


save_report = report


def _by_group(
    items: Sequence[Any], scores: Sequence[dict[str, float]], measures: Sequence[str]
) -> dict[str, dict[str, dict[str, Estimate]]]:
    groups: dict[str, dict[str, list[dict[str, float]]]] = defaultdict(lambda: defaultdict(list))
    for item, own in zip(items, scores, strict=True):
        for breakdown, field in (("language", "lang"), ("type of question", "type")):
            if group := getattr(item, field, None):
                groups[breakdown][group].append(own)
    return {name: {group: estimates(own, measures) for group, own in each.items()} for name, each in groups.items()}
