"""Registered datasets."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, select

from keste.store.database import insert
from keste.store.schema import datasets

Role = Literal["benchmark", "training"]


@dataclass(frozen=True)
class Dataset:
    """`schema` is a user's own, as JSON. Only a frozen dataset has a `card`."""

    name: str
    object: str
    articles: int
    labels: str
    added_at: datetime
    schema: str | None = None
    role: Role = "benchmark"
    card: dict[str, Any] | None = None

    @property
    def has_articles(self) -> bool:
        """Otherwise it has tables with questions or descriptions, which `articles` counts."""
        return self.labels in ("facts", "tables")


def add_dataset(connection: Connection, dataset: Dataset) -> Dataset:
    """Returns the dataset that has the name afterwards, which is the earlier one if there was one."""
    connection.execute(insert(connection, datasets).values(vars(dataset)).on_conflict_do_nothing())
    return Dataset(*connection.execute(select(datasets).filter_by(name=dataset.name)).one())


def list_datasets(connection: Connection) -> list[Dataset]:
    return [Dataset(*row) for row in connection.execute(select(datasets).order_by(datasets.c.name))]
