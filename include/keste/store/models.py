"""The registry: trained models, which one serves in each slot, and the checkpoints of unfinished ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import Connection, delete, select, update

from keste.store.database import insert
from keste.store.schema import checkpoints, models, promotions

LINKER = "linker"
ENCODERS = (LINKER, "reader")
_DEFAULTS = {LINKER: "the bundled linker", "reader": "the bundled reader", "describer": "the default describer"}


@dataclass(frozen=True)
class Model:
    """`slot` is its target, or a regime and a schema such as `static/news`. `object` holds its files.

    `bar` says why it can never serve, and `obstacle` why its last evaluation against `rival` did not earn it that.
    """

    id: str
    slot: str
    made_at: datetime
    object: str
    base_model: str
    revision: str | None
    code: str
    dataset: str | None = None
    learned: str | None = None  # The object with the articles that it was trained on.
    parent: str | None = None
    settings: dict[str, Any] | None = None
    curves: dict[str, Any] | None = None
    bar: str | None = None
    evaluation: str | None = None
    benchmark: str | None = None
    rival: str | None = None
    scores: dict[str, float] | None = None
    verdict: str | None = None
    obstacle: str | None = "it has not been evaluated"


@dataclass(frozen=True)
class Promotion:
    """`model` serves from then on. None is the bundled linker, or a base model with no adapter."""

    slot: str
    number: int
    action: Literal["promote", "rollback"]
    model: str | None
    by: str
    at: datetime


def default_of(slot: str) -> str:
    """What serves where nothing has been promoted."""
    return _DEFAULTS.get(slot, "the base model")


def add_model(connection: Connection, model: Model) -> None:
    connection.execute(insert(connection, models).values(vars(model)).on_conflict_do_nothing())


def change_model(connection: Connection, model_id: str, **values: object) -> None:
    connection.execute(update(models).filter_by(id=model_id).values(**values))


def find_models(connection: Connection, **equal: str) -> list[Model]:
    """The latest first."""
    query = select(models).filter_by(**equal).order_by(models.c.made_at.desc())
    return [Model(**row) for row in connection.execute(query).mappings()]


def learned_by_lineage(connection: Connection, model_id: str | None) -> dict[str, str]:
    """For a model and each that it went on from, the object with what it was trained on."""
    learned = {}
    while model_id and (found := find_models(connection, id=model_id)):
        if found[0].learned:
            learned[model_id] = found[0].learned
        model_id = found[0].parent
    return learned


def history_of(connection: Connection, slot: str) -> list[Promotion]:
    query = select(promotions).filter_by(slot=slot).order_by(promotions.c.number)
    return [Promotion(*row) for row in connection.execute(query)]


def serving_ids(connection: Connection) -> dict[str, str]:
    """By slot, where a promoted model serves."""
    last = dict(connection.execute(select(promotions.c.slot, promotions.c.model).order_by(promotions.c.number)).all())
    return {slot: model for slot, model in last.items() if model}


def serving_model(connection: Connection, slot: str) -> Model | None:
    model_id = serving_ids(connection).get(slot)
    return find_models(connection, id=model_id)[0] if model_id else None


def add_promotion(
    connection: Connection, seen: Sequence[Promotion], slot: str, action: str, model: str | None, by: str
) -> bool:
    """One row is the whole change. False if another has come since the history was `seen`."""
    row = {"slot": slot, "number": len(seen), "action": action, "model": model, "by": by, "at": datetime.now(UTC)}
    statement = insert(connection, promotions).values(row).on_conflict_do_nothing().returning(promotions.c.number)
    return connection.scalar(statement) is not None


def checkpoint_of(connection: Connection, job: str) -> str | None:
    key: str | None = connection.scalar(select(checkpoints.c.object).filter_by(job=job))
    return key


def replace_checkpoint(connection: Connection, job: str, key: str | None) -> str | None:
    """Returns the object that is no longer needed."""
    old: str | None = connection.scalar(delete(checkpoints).filter_by(job=job).returning(checkpoints.c.object))
    if key:
        connection.execute(checkpoints.insert().values(job=job, object=key))
    return old if old != key else None
