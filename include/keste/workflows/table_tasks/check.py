"""The first step of `keste_train`, for a reader or a describer."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from keste.ask.decoder import request_for, right_answer
from keste.ask.reader.config import ReaderConfig
from keste.caching import digest
from keste.errors import InputError
from keste.extraction.generative.schema import NEWS
from keste.store.models import learned_by_lineage, serving_model
from keste.store.store import Store
from keste.training.job import Job, JobSettings
from keste.training.pairs import Pair
from keste.training.presets import SMOKE_EXAMPLES, methods_for, reader_preset
from keste.training.written_questions import training_questions
from keste.workflows.datasets import SAMPLE, SAMPLE_QUESTIONS, Benchmark
from keste.workflows.handover import put
from keste.workflows.table_tasks.datasets import cells_of, task_dataset
from keste.workflows.table_tasks.references import description_pairs
from keste.workflows.table_tasks.tasks import TASKS, TableTask
from keste.workflows.train.encoders import encoder_settings
from keste.workflows.train.generative import generative_settings
from keste.workflows.train.plan import Form, Plan

log = logging.getLogger(__name__)

_HELD_OUT = 10  # one table in so many
_FEWEST_REHEARSED = 1500


def task_of(target: str) -> TableTask[Any, Any]:
    return next(task for task in TASKS.values() if target in task.targets)


def check(store: Store, run_id: str, form: Form) -> str:
    """Returns the key of the plan."""
    task, methods = task_of(form.target), methods_for(form.target, form.preset, form.methods)
    name = SAMPLE_QUESTIONS if (form.dataset, task.labels) == (SAMPLE, "questions") else form.dataset
    training, held_out = _divided(_items(store, task, name), holds_out=not form.benchmark or form.target != "reader")
    with store.database.reading() as connection:
        rival = serving_model(connection, form.target)
    if form.target == "reader":
        settings = encoder_settings(form, rival, ReaderConfig(), reader_preset(form.preset))
    else:
        settings = generative_settings(form, len(training))
    schedule = replace(settings.schedule, epochs=form.epochs or settings.schedule.epochs)
    settings = replace(settings, schedule=schedule, methods=methods)

    measured = _items(store, task, form.benchmark) if form.benchmark else held_out
    if not measured:
        raise InputError(f"{name} is too small to hold a part out: name a benchmark")
    _check_apart(
        store,
        task,
        form.benchmark or name,
        measured,
        training + held_out if form.benchmark else training,
        settings.start,
    )
    if form.preset == "smoke":
        training, held_out, measured = training[:SMOKE_EXAMPLES], held_out[:1], measured[:SMOKE_EXAMPLES]
    job = _job(store, settings, training, held_out, measured)
    benchmark = Benchmark(form.benchmark or f"the held-out part of {name}", task.put(store, measured))
    bar = "it is from a smoke run" if form.preset == "smoke" else None
    bar = bar or ("it was trained on the sample" if name == SAMPLE_QUESTIONS else None)
    log.info("Model %s: %s on %d %s of %s.", job.name, form.target, len(training), task.labels, name)
    plan = Plan(
        run_id,
        form,
        form.target,
        job.name,
        put(store, job, Job),
        settings,
        NEWS,
        benchmark,
        rival.id if rival else None,
        bar,
    )
    return put(store, replace(plan, learned=task.put(store, training)), Plan)


def _items(store: Store, task: TableTask[Any, Any], name: str) -> list[Any]:
    if not (found := task_dataset(store, name)) or found[0] is not task:
        raise InputError(f"{name} is no dataset of {task.labels}. `keste datasets import FILE` registers one")
    return task.load(store, found[1])


def _divided(items: Sequence[Any], *, holds_out: bool) -> tuple[list[Any], list[Any]]:
    """By table. The translations of a record go with it."""
    firsts: dict[str, Any] = {}
    keys = [digest(firsts.setdefault(item.group or item.id, item).table.rows) for item in items]
    held = set(sorted(set(keys))[: len(set(keys)) // _HELD_OUT * holds_out])
    training, held_out = (
        [item for item, key in zip(items, keys, strict=True) if (key in held) is side] for side in (False, True)
    )
    return training, held_out


def _check_apart(
    store: Store,
    task: TableTask[Any, Any],
    name: str,
    measured: Sequence[Any],
    learned: Sequence[Any],
    start: str | None,
) -> None:
    """What the model that it starts from has learned counts too."""
    with store.database.reading() as connection:
        earlier = learned_by_lineage(connection, start)
    learned = [*learned, *(item for key in earlier.values() for item in task.load(store, key))]
    if shared := {cells_of(item.table) for item in measured} & {cells_of(item.table) for item in learned}:
        raise InputError(f"{len(shared)} tables of {name} would be both learned and measured on")


def _job(store: Store, settings: JobSettings, training: list[Any], held_out: list[Any], measured: Sequence[Any]) -> Job:
    """A reader that goes on from another rehearses Keste's own questions."""
    job = Job(settings, [], [], [])
    if settings.target == "reader":
        barred = {cells_of(item.table) for item in measured}
        count = max(_FEWEST_REHEARSED, len(training)) if settings.start and settings.preset != "smoke" else 0
        return replace(
            job, questions=training + [q for q in training_questions(count) if cells_of(q.table) not in barred]
        )
    pairs, validation = (
        description_pairs(store, items, settings.methods)
        if settings.target == "describer"
        else [Pair(request_for(each.question, each.table), right_answer(each)) for each in items]
        for items in (training, held_out)
    )
    return replace(job, pairs=pairs, validation_pairs=validation)
