"""Register labelled files, and read them back."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from keste import sample
from keste.corpus.overlap import HeldOut
from keste.errors import InputError
from keste.extraction.generative.schema import NEWS, Schema
from keste.formats.examples import read_examples
from keste.store.datasets import Dataset, Role, add_dataset, list_datasets
from keste.store.store import Store
from keste.types.article import Article
from keste.types.example import Example

log = logging.getLogger(__name__)

SAMPLE, SAMPLE_QUESTIONS = "sample", "sample-questions"
_EXAMPLES = TypeAdapter(list[Example])


@dataclass(frozen=True)
class Benchmark:
    """Any dataset, by its name and the key of its examples."""

    name: str
    key: str
    schema: Schema = NEWS


def register_dataset(
    store: Store,
    name: str,
    examples: Sequence[Example],
    role: Role = "benchmark",
    schema: Schema = NEWS,
    card: dict[str, Any] | None = None,
) -> Dataset:
    labels = "facts" if all(example.tables is None for example in examples) else "tables"
    own_schema, key = None if schema == NEWS else schema.model_dump_json(), put_examples(store, examples)
    return add_named(store, Dataset(name, key, len(examples), labels, datetime.now(UTC), own_schema, role, card))


def add_named(store: Store, dataset: Dataset) -> Dataset:
    """A name is never given to other content, since evaluations are compared by it."""
    name = dataset.name
    if name in (SAMPLE, SAMPLE_QUESTIONS) or not re.fullmatch(r"[\w.-]{1,80}", name):
        raise InputError(f"{name!r} cannot name a dataset: use letters, digits, dots and dashes, and not `{SAMPLE}`")
    with store.database.writing() as connection:
        registered = add_dataset(connection, dataset)
    if (registered.object, registered.schema, registered.role) != (dataset.object, dataset.schema, dataset.role):
        raise InputError(f"there is already another dataset named {name!r}: choose a new name with --name")
    return registered


def named_dataset(store: Store, name: str) -> Dataset:
    if name == SAMPLE:
        examples = read_examples(sample.PATH)
        return Dataset(SAMPLE, put_examples(store, examples), len(examples), "facts", datetime.now(UTC))
    with store.database.reading() as connection:
        known = {dataset.name: dataset for dataset in list_datasets(connection)}
    if name not in known:
        choices = ", ".join([SAMPLE, SAMPLE_QUESTIONS, *known])
        raise InputError(f"there is no dataset {name!r}; choose from: {choices}. `keste datasets import FILE` adds one")
    return known[name]


def named_benchmark(store: Store, name: str) -> Benchmark:
    if name == SAMPLE_QUESTIONS or not (dataset := named_dataset(store, name)).has_articles:
        raise InputError(f"{name} is no dataset of articles")
    return Benchmark(name, dataset.object, Schema.model_validate_json(dataset.schema) if dataset.schema else NEWS)


def benchmark_articles(store: Store) -> HeldOut:
    """What no training data may hold."""
    with store.database.reading() as connection:
        keys = [each.object for each in list_datasets(connection) if each.role == "benchmark" and each.has_articles]
    return HeldOut((example.article for key in keys for example in load_examples(store, key)), is_cautious=True)


def datasets_holding(store: Store, articles: Sequence[Article]) -> list[str]:
    wanted = HeldOut(articles)  # It knows an earlier version too.
    with store.database.reading() as connection:
        found = [each for each in list_datasets(connection) if each.has_articles]
    return [
        each.name for each in found if any(wanted.original_of(e.article) for e in load_examples(store, each.object))
    ]


def without_benchmarks(store: Store, examples: Sequence[Example]) -> list[Example]:
    held_out = benchmark_articles(store)
    kept = [example for example in examples if not held_out.original_of(example.article)]
    if not kept:
        raise InputError("every article is a copy of one in a registered benchmark, so none is left to train on")
    if len(kept) < len(examples):
        log.info("Left out %d articles that are copies of those in a benchmark.", len(examples) - len(kept))
    return kept


def load_examples(store: Store, key: str) -> list[Example]:
    return _EXAMPLES.validate_json(store.objects.get(key))


def put_examples(store: Store, examples: Sequence[Example]) -> str:
    """Fields at their defaults are left out, so that a new field does not rename old content."""
    return store.objects.put("datasets", _EXAMPLES.dump_json(list(examples), exclude_defaults=True), ".json")
