"""Commands that score predictions and keep labelled files."""

import argparse
import sys
from pathlib import Path

from keste.cli.common import Commands, add_command, add_output, output
from keste.errors import JudgeError
from keste.settings import Settings


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument("gold", metavar="GOLD", help="articles with `facts`, or with a Markdown `table`")
    parser.add_argument(
        "predicted", metavar="PREDICTED", help="what `keste extract --format jsonl` prints, or `id` and `table`"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")

    datasets = commands.add_parser("datasets", help="keep labelled files, for keste_evaluate")
    actions = datasets.add_subparsers(required=True, metavar="ACTION")
    add_command(actions, "list", list_datasets).add_argument("--format", choices=("text", "jsonl"), default="text")
    parser = add_command(actions, "import", import_dataset)
    parser.add_argument("file", metavar="FILE", help="articles with `facts`, or with a Markdown `table`")
    parser.add_argument("--name", help="default: the file's")
    parser = add_command(actions, "export", export_dataset)
    parser.add_argument("name")
    add_output(parser, ("jsonl",))


def evaluate(options: argparse.Namespace) -> int:
    """score any system's facts or tables against labels"""
    from keste.evaluation.report import EXPLAINED
    from keste.evaluation.text import summary_lines
    from keste.formats.jsonl import to_json
    from keste.workflows.evaluate_files import evaluate_files

    summary, judged = evaluate_files(options.gold, options.predicted, Settings.from_environment())
    if options.format == "json":
        measures = {
            name: summary.measures.get(name, {"mean": None, "interval": None, "records": 0}) for name in EXPLAINED
        }
        print(to_json(measures | {name: value for name, value in vars(summary).items() if name != "measures"}))
    else:
        print(*summary_lines(summary), sep="\n")
    if judged.has_failed:
        raise JudgeError(str(judged.unjudged))
    return 0


def list_datasets(options: argparse.Namespace) -> int:
    """list the registered datasets"""
    from keste.formats.jsonl import to_json
    from keste.store import evaluations
    from keste.store.store import open_store

    with open_store() as store, store.database.reading() as connection:
        found = evaluations.list_datasets(connection)
    for each in found:
        print(
            to_json(each)
            if options.format == "jsonl"
            else f"{each.name}: {each.articles} articles labelled with {each.labels}"
        )
    if not found:
        print("None is registered. The bundled one is `sample`.", file=sys.stderr)
    return 0


def import_dataset(options: argparse.Namespace) -> int:
    """register a labelled file"""
    from keste.store.store import open_store
    from keste.workflows.datasets import register_dataset

    with open_store() as store:
        dataset = register_dataset(store, options.name or "-".join(Path(options.file).stem.split()), options.file)
    print(f"Registered {dataset.name}: {dataset.articles} articles labelled with {dataset.labels}.")
    return 0


def export_dataset(options: argparse.Namespace) -> int:
    """write a registered dataset"""
    from keste.formats.examples import example_line
    from keste.formats.extractions import write_lines
    from keste.store.store import open_store
    from keste.workflows.datasets import dataset_key, load_examples

    with open_store() as store, output(options) as out:
        write_lines(map(example_line, load_examples(store, dataset_key(store, options.name))), out)
    return 0
