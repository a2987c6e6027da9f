"""Register labelled files, and read them back as benchmarks."""

import re
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from keste import sample
from keste.errors import InputError
from keste.formats.examples import read_examples
from keste.store.evaluations import Dataset, add_dataset, list_datasets
from keste.store.store import Store
from keste.types.example import Example

SAMPLE = "sample"
_EXAMPLES = TypeAdapter(list[Example])


def register_dataset(store: Store, name: str, path: str | Path) -> Dataset:
    """A name is never given to other content, since evaluations are compared by it."""
    if name == SAMPLE or not re.fullmatch(r"[\w.-]{1,80}", name):
        raise InputError(f"{name!r} cannot name a dataset: use letters, digits, dots and dashes, and not `{SAMPLE}`")
    examples = read_examples(path)
    labels = "facts" if all(example.tables is None for example in examples) else "tables"
    dataset = Dataset(name, _put(store, examples), len(examples), labels, datetime.now(UTC))
    with store.database.writing() as connection:
        registered = add_dataset(connection, dataset)
    if registered.object != dataset.object:
        raise InputError(f"there is already another dataset named {name!r}: choose a new name with --name")
    return registered


def dataset_key(store: Store, name: str) -> str:
    if name == SAMPLE:
        return _put(store, read_examples(sample.PATH))
    with store.database.reading() as connection:
        known = {dataset.name: dataset.object for dataset in list_datasets(connection)}
    if name not in known:
        choices = ", ".join([SAMPLE, *known])
        raise InputError(f"there is no dataset {name!r}; choose from: {choices}. `keste datasets import FILE` adds one")
    return known[name]


def load_examples(store: Store, key: str) -> list[Example]:
    return _EXAMPLES.validate_json(store.objects.get(key))


def _put(store: Store, examples: list[Example]) -> str:
    return store.objects.put("datasets", _EXAMPLES.dump_json(examples), ".json")
