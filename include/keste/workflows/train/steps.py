"""The steps after the check. Each can be killed and run again."""

import logging
import shutil
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from keste.archives import pack, unpack
from keste.evaluation.report import Report
from keste.evaluation.text import verdict_text
from keste.extraction.generative.setup import DEFAULT_MODEL
from keste.settings import ServerSettings, Settings
from keste.store.models import Model, add_model, change_model, checkpoint_of, find_models, replace_checkpoint
from keste.store.store import Store
from keste.training.job import Job
from keste.training.presets import TABLE_TARGETS
from keste.training.process import Workspace, run_job
from keste.workflows import evaluate
from keste.workflows.datasets import SAMPLE, SAMPLE_QUESTIONS, put_examples
from keste.workflows.evaluations import steps_after
from keste.workflows.handover import get
from keste.workflows.registry import named_model, promote
from keste.workflows.table_tasks import evaluate as evaluate_tables
from keste.workflows.table_tasks.check import task_of
from keste.workflows.train.plan import Plan
from keste.workflows.train.recipes import recipe_with, start_of, system_with

log = logging.getLogger(__name__)


def train(store: Store, plan_key: str) -> str:
    """Returns the model's id. A job that has been done is not done again, and one that was cut off is resumed."""
    plan = get(store, plan_key, Plan)
    with store.database.reading() as connection:
        is_done, checkpoint = bool(find_models(connection, id=plan.model)), checkpoint_of(connection, plan.model)
    if is_done:
        log.info("Model %s has been trained already, on the same data with the same settings.", plan.model)
    else:
        _train(store, plan, get(store, plan.job, Job), checkpoint)
    _keep_checkpoint(store, plan.model, None)
    store.objects.delete(plan.job)  # It holds copies of stored articles, which `keste remove` would not find.
    return plan.model


def _train(store: Store, plan: Plan, job: Job, checkpoint: str | None) -> None:
    name, settings = plan.model, job.settings
    # No row names this object yet, so it may be cleared before a long training ends.
    items = store.objects.get(plan.learned) if plan.learned else None
    with TemporaryDirectory(dir=Settings.from_environment().made_home(), prefix="training-") as folder:
        workspace = Workspace(Path(folder))
        if settings.start:
            shutil.copytree(start_of(store, plan), workspace.start)
        if checkpoint:
            unpack(store.objects.get(checkpoint), workspace.checkpoints)
        curves = run_job(job, workspace, lambda data: _keep_checkpoint(store, name, data))
        if settings.target == "linker" and settings.preset != "smoke":
            from keste.workflows.train.calibration import calibrate

            calibrate(workspace.model, [example.article for example in job.validation])
        files = store.objects.put("models", pack(workspace.model), ".tar")
    model = Model(
        *(name, plan.slot, datetime.now(UTC), files, settings.base_model, settings.revision, settings.code),
        dataset=plan.form.dataset,
        learned=store.objects.put("datasets", items, ".json") if items else put_examples(store, job.training),
        parent=settings.start,
        settings=asdict(settings),
        curves=asdict(curves),
        bar=plan.bar,
    )
    with store.database.writing() as connection:
        add_model(connection, model)


def predict(store: Store, plan_key: str, model_id: str) -> str:
    plan = get(store, plan_key, Plan)
    if plan.form.target in TABLE_TARGETS:
        systems = (system_with(store, plan, each) for each in (model_id, plan.rival))
        benchmark = plan.benchmark.name, plan.benchmark.key
        return evaluate_tables.predict_with(store, plan.run_id, task_of(plan.form.target), benchmark, *systems)
    candidate, rival = (recipe_with(store, plan, each) for each in (model_id, plan.rival))
    return evaluate.predict_with(store, plan.run_id, plan.benchmark, candidate, rival, ablations=())


def report(store: Store, plan_key: str, model_id: str, predicted: str, judge: ServerSettings | None) -> str | None:
    """Records the verdict with the model. Returns what stands in the way of promoting it, if anything does."""
    plan, steps = get(store, plan_key, Plan), steps_after(store, predicted)
    made = steps.save_report(store, predicted, steps.score(store, predicted), steps.judge(store, predicted, judge))
    with store.database.writing() as connection:
        if model_id == plan.rival:  # The verdict that promoted it must stand.
            log.info("Model %s serves already.", model_id)
            return "it serves already"
        obstacle = _obstacle(plan, made)
        scores = {name: estimate.mean for name, estimate in made.summary.measures.items()}
        found = {"evaluation": made.run_id, "benchmark": made.benchmark, "scores": scores, "verdict": made.verdict}
        change_model(connection, model_id, rival=plan.rival, obstacle=obstacle, **found)
    obstacle = plan.bar or obstacle
    log.info("Model %s %s.", model_id, f"will not be promoted: {obstacle}" if obstacle else "has earned promotion")
    return obstacle


def _obstacle(plan: Plan, made: Report) -> str | None:
    if made.verdict != "better":
        verdict, grounds = verdict_text(made)
        return f"the verdict is: {verdict.lower()}. {grounds.rstrip('.')}"
    if plan.form.benchmark in (None, SAMPLE, SAMPLE_QUESTIONS):
        return "it was not measured on a registered benchmark"
    # Nothing has served a user's own schema, unless they have set a generator up.
    serving = Settings.from_environment().generator_model or (plan.schema.has_papers_columns and DEFAULT_MODEL)
    if (
        plan.form.target in ("static", "dynamic", "answerer")
        and not plan.rival
        and serving
        and serving != plan.settings.base_model
    ):
        return f"it has beaten only its own base model, and {serving} serves. `keste_evaluate` compares the two"
    return None


def promote_if_earned(store: Store, model_id: str, by: str) -> bool:
    with store.database.reading() as connection:
        model = named_model(connection, model_id)
    if cause := model.bar or model.obstacle:
        log.info("The serving model stays. %s is not promoted: %s.", model.id, cause)
        return False
    promote(store, model.id, by)
    log.info("Promoted %s: it now serves as %s.", model.id, model.slot)
    return True


def _keep_checkpoint(store: Store, job: str, data: bytes | None) -> None:
    key = store.objects.put("checkpoints", data, ".tar") if data else None
    with store.database.writing() as connection:
        old = replace_checkpoint(connection, job, key)
    if old:
        store.objects.delete(old)
