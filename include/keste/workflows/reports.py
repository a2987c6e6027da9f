"""What every kind of evaluation hands from step to step, and how its report is kept."""

import logging
from dataclasses import dataclass, field

from keste.evaluation.report import Report
from keste.evaluation.text import report_lines
from keste.kazakh.dates import ALMATY
from keste.store.evaluations import Evaluation, find_evaluations, save_evaluation
from keste.store.store import Store
from keste.types.table import Regime
from keste.workflows.handover import get, put

log = logging.getLogger(__name__)

SERVING, CANDIDATE = "the serving model", "the candidate"


@dataclass(frozen=True)
class Predicted:
    run_id: str
    benchmark: str
    dataset: str
    system: str
    predictions: str
    baseline: str | None
    baseline_predictions: str | None
    ablations: dict[str, str] = field(default_factory=dict)
    ablated_regime: Regime = "dynamic"
    labels: str = "facts"


def publish_report(store: Store, predicted: Predicted, made: Report) -> Report:
    means = {name: estimate.mean for name, estimate in made.summary.measures.items()}
    names = predicted.benchmark, predicted.dataset, predicted.system, predicted.predictions
    key, headline = put(store, made, Report, "evaluations"), (means.get("coverage"), means.get("accuracy"))
    with store.database.writing() as connection:
        save_evaluation(connection, Evaluation(made.run_id, made.made_at, *names, key, made.verdict, *headline, means))
    for line in report_lines(made):
        log.info("%s", line)
    return made


def load_report(store: Store, evaluation: Evaluation) -> Report:
    return get(store, evaluation.report, Report)


def last_evaluation(store: Store, dataset: str, system: str, run_id: str) -> tuple[str, str] | tuple[None, None]:
    """Its name for a reader, and the key of its predictions."""
    with store.database.reading() as connection:
        found = find_evaluations(connection, 2, dataset=dataset, system=system)
    if earlier := next((each for each in found if each.run_id != run_id), None):
        return f"the run of {earlier.made_at.astimezone(ALMATY):%Y-%m-%d %H:%M}", earlier.predictions
    return None, None
