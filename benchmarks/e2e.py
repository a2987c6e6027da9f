"""Teach SmolLM2-135M a user's own schema through `keste_train`, and score it on 500 seeded test rows of E2E."""

import argparse
import json
import os
import random
from pathlib import Path

from benchmarks import run_keste, shared_records

SCHEMA = Path(__file__).parent / "schemas/restaurants.toml"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GRAMMAR = {"max_tokens": "grammar = true\nmax_tokens"}
VOTE = {"samples = 1\ntemperature = 0": "samples = 5\ntemperature = 0.7"}


def draw(folder, split, count):
    rows = random.Random(42).sample(shared_records(f"e2e/{split}.jsonl"), count)
    (folder / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def cells(pairs):
    return {(column.lower(), value.lower()) for column, value in pairs if value != "-"}


def show_f1(name, rows, folder, changes):
    """Written apart from Keste's own scoring, over all 500 rows. `changes` are to the schema's text."""
    schema, text = folder / SCHEMA.name, SCHEMA.read_text()
    for old, new in changes.items():
        text = text.replace(old, new)
    schema.write_text(text)
    lines = run_keste("extract", folder / "test.jsonl", "--schema", schema, "--format", "jsonl", capture_output=True)
    right = total = 0
    for row, line in zip(rows, lines.splitlines(), strict=True):
        tables = json.loads(line)["tables"]
        given = cells(pair for t in tables for own in t["rows"] for pair in zip(t["columns"], own, strict=True))
        gold = cells(row["table"].items())
        right, total = right + len(gold & given), total + len(gold) + len(given)
    print(f"cell F1, {name}: {2 * right / total:.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the files and the store")
    parser.add_argument("--rows", type=int, default=1600)
    options = parser.parse_args()
    folder = options.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ |= {"KESTE_HOME": str(folder / "home"), "KESTE_GENERATOR_MODEL": MODEL}

    test = draw(folder, "test", 500)
    draw(folder, "valid", 60)
    draw(folder, "train", options.rows)
    for split, role in (("test", []), ("valid", []), ("train", ["--training"])):
        run_keste("datasets", "import", folder / f"{split}.jsonl", "--schema", SCHEMA, *role)
    for name, changes in (("untuned", {}), ("untuned, held to the grammar", GRAMMAR)):
        show_f1(name, test, folder, changes)
    form = {"target": "static", "base_model": MODEL, "dataset": "train", "benchmark": "valid", "epochs": 1}
    run_keste("run", "keste_train", "--conf", json.dumps(form))
    run_keste("models", "list")
    for name, changes in (("tuned", {}), ("tuned, held to the grammar", GRAMMAR), ("tuned, five samples voted", VOTE)):
        show_f1(name, test, folder, changes)


if __name__ == "__main__":
    main()
