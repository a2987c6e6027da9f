"""Registered datasets, and the evaluations made on them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from keste.store.database import insert
from keste.store.schema import datasets, evaluations


@dataclass(frozen=True)
class Dataset:
    name: str
    object: str
    articles: int
    labels: str
    added_at: datetime


@dataclass(frozen=True)
class Evaluation:
    run_id: str
    made_at: datetime
    benchmark: str
    dataset: str
    system: str
    predictions: str
    report: str
    verdict: str | None
    coverage: float | None
    accuracy: float | None


def add_dataset(connection: Connection, dataset: Dataset) -> Dataset:
    """Returns the dataset that has the name afterwards, which is the earlier one if there was one."""
    connection.execute(insert(connection, datasets).values(vars(dataset)).on_conflict_do_nothing())
    return Dataset(*connection.execute(select(datasets).filter_by(name=dataset.name)).one())


def list_datasets(connection: Connection) -> list[Dataset]:
    return [Dataset(*row) for row in connection.execute(select(datasets).order_by(datasets.c.name))]


def save_evaluation(connection: Connection, evaluation: Evaluation) -> None:
    statement = insert(connection, evaluations).values(vars(evaluation))
    connection.execute(statement.on_conflict_do_update(index_elements=["run_id"], set_=vars(evaluation)))


def find_evaluations(connection: Connection, limit: int, **equal: str) -> list[Evaluation]:
    """The latest first."""
    query = select(evaluations).filter_by(**equal).order_by(evaluations.c.made_at.desc()).limit(limit)
    return [Evaluation(*row) for row in connection.execute(query)]
