"""Which steps evaluate on a benchmark: those for articles, or those for tables."""

from pathlib import Path
from typing import Protocol

from keste.evaluation.report import Report
from keste.settings import ServerSettings
from keste.store.store import Store
from keste.workflows import evaluate
from keste.workflows.handover import get
from keste.workflows.reports import Predicted
from keste.workflows.table_tasks import evaluate as evaluate_tables
from keste.workflows.table_tasks.datasets import task_dataset
from keste.workflows.table_tasks.tasks import TASKS


class Steps(Protocol):
    def predict(
        self,
        store: Store,
        run_id: str,
        name: str,
        candidate: str | Path | None,
        *,
        engine: str | None,
        with_ablations: bool,
    ) -> str: ...

    def score(self, store: Store, predicted_key: str) -> str: ...

    def judge(self, store: Store, predicted_key: str, settings: ServerSettings | None) -> str: ...

    def report(self, store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report: ...

    def save_report(self, store: Store, predicted_key: str, scored_key: str, judged_key: str) -> Report: ...


def steps_for(store: Store, benchmark: str) -> Steps:
    return evaluate_tables if task_dataset(store, benchmark) else evaluate


def steps_after(store: Store, predicted_key: str) -> Steps:
    return evaluate_tables if get(store, predicted_key, Predicted).labels in TASKS else evaluate
