"""What each part of the default engine is worth on the development set, through `keste_evaluate`'s steps."""

import os
import tempfile

from benchmarks import shared_file
from keste.formats.examples import read_examples
from keste.store.store import open_store
from keste.workflows import evaluate
from keste.workflows.datasets import register_dataset

with tempfile.TemporaryDirectory() as home:
    os.environ["KESTE_HOME"] = home
    with open_store() as store:
        register_dataset(store, "development", read_examples(shared_file("news/facts-dev.jsonl")))
        predicted = evaluate.predict(store, "run", "development", None, with_ablations=True)
        report = evaluate.report(
            store, predicted, evaluate.score(store, predicted), evaluate.judge(store, predicted, None)
        )
    for name, each in report.ablations.items():
        changes = (
            f"{key} {each.first[key].mean:.3f} to {each.second[key].mean:.3f}, p {own.p:.3f}"
            for key, own in each.differences.items()
        )
        print(f"{name}:", "; ".join(changes))
