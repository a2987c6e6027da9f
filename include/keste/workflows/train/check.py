"""The first step: refuse, before any long work, a run that could not end well."""

import logging
from dataclasses import replace

from keste import sample
from keste.corpus.overlap import HeldOut
from keste.errors import InputError
from keste.extraction.linker.config import LinkerConfig
from keste.extraction.pretrained import best_device
from keste.store.models import Model, serving_model
from keste.store.store import Store
from keste.training.job import Job, JobSettings
from keste.training.presets import TABLE_TARGETS, linker_preset, methods_for
from keste.types.example import Example
from keste.workflows.datasets import SAMPLE, Benchmark, load_examples, named_benchmark, put_examples
from keste.workflows.evaluate import predictions_of
from keste.workflows.handover import put
from keste.workflows.serving import slot_of
from keste.workflows.table_tasks.check import check as check_table_task
from keste.workflows.train import data
from keste.workflows.train.encoders import encoder_settings
from keste.workflows.train.generative import generative_settings
from keste.workflows.train.plan import Form, Plan
from keste.workflows.train.recipes import recipe_with

log = logging.getLogger(__name__)


def check(store: Store, run_id: str, form: Form) -> str:
    """Returns the key of the plan."""
    if form.target in TABLE_TARGETS:
        return check_table_task(store, run_id, form)
    methods_for(form.target, form.preset, form.methods)
    dataset = named_benchmark(store, form.dataset)
    labelled = load_examples(store, dataset.key)
    usable = data.usable_examples(labelled, form, dataset.schema)
    training, validation = data.divide(usable, form)
    slot = slot_of(form.target, dataset.schema)
    with store.database.reading() as connection:
        rival = serving_model(connection, slot)
    settings = _linker(form, rival) if form.target == "linker" else generative_settings(form, len(training))
    settings = replace(settings, schedule=replace(settings.schedule, epochs=form.epochs or settings.schedule.epochs))

    job = Job(settings, training, validation, [], dataset.schema)
    benchmark, examples = _benchmark(store, form, job)
    if form.benchmark:
        data.check_apart(
            store, benchmark.name, HeldOut(example.article for example in examples), usable, settings.start
        )
    if settings.start:
        job = replace(job, rehearsed=data.to_rehearse(store, form, len(training), [*labelled, *examples]))
    examples = data.few(examples) if form.preset == "smoke" else examples
    benchmark = replace(benchmark, key=put_examples(store, examples))
    rival_id, bar = rival.id if rival else None, _bar(form, training)
    plan = Plan(run_id, form, slot, job.name, "", settings, dataset.schema, benchmark, rival_id, bar)
    before = predictions_of(store, benchmark.key, recipe_with(store, plan, plan.rival), "the serving model")
    if form.benchmark:
        data.check_independent(benchmark.name, examples, before)
    log.info(
        "Model %s: %s on %d articles of %s, on the %s. It will be measured on %d of %s.",
        *(plan.model, slot, len(training), form.dataset, best_device().type, len(examples), benchmark.name),
    )
    return put(store, replace(plan, job=put(store, job, Job)), Plan)


def _linker(form: Form, rival: Model | None) -> JobSettings:
    if form.preset == "paper":
        raise InputError("the preset `paper` is for the generative targets, static and dynamic")
    return encoder_settings(form, rival, LinkerConfig(), linker_preset(form.preset, is_new=bool(form.base_model)))


def _benchmark(store: Store, form: Form, job: Job) -> tuple[Benchmark, list[Example]]:
    """With none named: the held-out part or, where the dataset is too small for one, what it lacks of the sample."""
    schema = job.schema
    if form.benchmark:
        benchmark = named_benchmark(store, form.benchmark)
        examples = load_examples(store, benchmark.key)
    elif job.validation or not schema.has_papers_columns:
        benchmark, examples = Benchmark(f"the held-out part of {form.dataset}", "", schema), job.validation
    else:
        benchmark, learned = named_benchmark(store, SAMPLE), HeldOut(example.article for example in job.training)
        examples = [each for each in load_examples(store, benchmark.key) if not learned.original_of(each.article)]
    if not examples:
        raise InputError(f"{form.dataset} is too small to hold a part out: name a benchmark")
    if (benchmark.schema.headers, benchmark.schema.language) != (schema.headers, schema.language):
        raise InputError(f"the benchmark {benchmark.name} has another schema than {form.dataset}")
    return benchmark, examples


def _bar(form: Form, training: list[Example]) -> str | None:
    if form.preset == "smoke":
        return "it is from a smoke run"
    is_sample = form.dataset == SAMPLE or all(example.article.source == sample.SOURCE for example in training)
    return "it was trained on the sample" if is_sample else None
