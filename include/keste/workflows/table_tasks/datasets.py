"""Register questions or descriptions, and read them back."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from keste.errors import InputError
from keste.store.datasets import Dataset, Role, list_datasets
from keste.store.store import Store
from keste.training.written_questions import held_out_questions
from keste.types.table import Table
from keste.workflows.datasets import SAMPLE_QUESTIONS, add_named, named_dataset
from keste.workflows.table_tasks.tasks import QUESTIONS, TASKS, TableTask

log = logging.getLogger(__name__)


def register_items(store: Store, name: str, task: TableTask[Any, Any], items: Sequence[Any], role: Role) -> Dataset:
    """Training data loses the records on tables that a benchmark has."""
    barred = benchmark_tables(store) if role == "training" else set()
    if not (kept := [item for item in items if cells_of(item.table) not in barred]):
        raise InputError("every table is in a registered benchmark, so none is left to train on")
    if len(kept) < len(items):
        log.info("Left out %d records whose tables are in a benchmark.", len(items) - len(kept))
    return add_named(store, Dataset(name, task.put(store, kept), len(kept), task.labels, datetime.now(UTC), role=role))


def task_dataset(store: Store, name: str) -> tuple[TableTask[Any, Any], str] | None:
    """Its task, and the key of its records. None for a dataset of articles."""
    if name == SAMPLE_QUESTIONS:
        return QUESTIONS, QUESTIONS.put(store, held_out_questions())
    dataset = named_dataset(store, name)
    return (TASKS[dataset.labels], dataset.object) if dataset.labels in TASKS else None


def benchmark_tables(store: Store) -> set[object]:
    with store.database.reading() as connection:
        found = [each for each in list_datasets(connection) if each.role == "benchmark" and each.labels in TASKS]
    return {cells_of(item.table) for each in found for item in TASKS[each.labels].load(store, each.object)}


def cells_of(table: Table) -> object:
    """The same for a table under another title, or with its rows in another order."""
    return table.columns, frozenset(table.rows)
