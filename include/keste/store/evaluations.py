"""The evaluations that have been made."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from keste.store.database import insert
from keste.store.schema import evaluations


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
    scores: dict[str, float] | None = None

    @property
    def is_of_tables(self) -> bool:
        """And not of answers or descriptions."""
        return not {"em", "attributable"} & (self.scores or {}).keys()


def save_evaluation(connection: Connection, evaluation: Evaluation) -> None:
    statement = insert(connection, evaluations).values(vars(evaluation))
    connection.execute(statement.on_conflict_do_update(index_elements=["run_id"], set_=vars(evaluation)))


def find_evaluations(connection: Connection, limit: int, **equal: str) -> list[Evaluation]:
    """The latest first."""
    query = select(evaluations).filter_by(**equal).order_by(evaluations.c.made_at.desc()).limit(limit)
    return [Evaluation(*row) for row in connection.execute(query)]
