"""Commands on the registry of datasets."""

import argparse
import sys
from pathlib import Path

from keste.cli import translation
from keste.cli.common import Commands, Tally, add_command, add_output, chosen_format, output
from keste.errors import InputError
from keste.types.article import Refusal


def add_commands(commands: Commands) -> None:
    datasets = commands.add_parser("datasets", help="keep labelled files, as benchmarks or for training")
    actions = datasets.add_subparsers(required=True, metavar="ACTION")
    add_command(actions, "list", list_datasets).add_argument("--format", choices=("text", "jsonl"), default="text")
    parser = add_command(actions, "import", import_dataset)
    parser.add_argument(
        "file", metavar="FILE", help="articles with `facts` or a `table`; or tables with a `question` or `references`"
    )
    parser.add_argument("--name", help="default: the file's")
    parser.add_argument("--schema", metavar="FILE", help="your own columns, where the tables are not the paper's")
    parser.add_argument(
        "--training",
        action="store_true",
        help="it is no benchmark, and copies of the benchmarks' articles are left out",
    )
    parser = add_command(actions, "export", export_dataset)
    parser.add_argument("name")
    add_output(parser, ("jsonl", "json", "csv", "xlsx", "huggingface"))
    translation.add_commands(actions)


def list_datasets(options: argparse.Namespace) -> int:
    """list the registered datasets"""
    from keste.formats.jsonl import to_json
    from keste.store import datasets
    from keste.store.store import open_store

    with open_store() as store, store.database.reading() as connection:
        found = datasets.list_datasets(connection)
    for each in found:
        words = (
            f"{each.name}: {each.articles} {'articles labelled with ' * each.has_articles}{each.labels} ({each.role})"
        )
        print(to_json(each) if options.format == "jsonl" else words)
    if not found:
        print("None is registered. The bundled one is `sample`.", file=sys.stderr)
    return 0


def import_dataset(options: argparse.Namespace) -> int:
    """register a labelled file, less the pairs whose tables their texts do not support"""
    from keste.extraction.generative.schema import load_schema
    from keste.formats.examples import joined_examples
    from keste.formats.table_records import kind_of_labels
    from keste.store.store import open_store
    from keste.workflows.datasets import register_dataset, without_benchmarks
    from keste.workflows.importing import checked_examples

    name = options.name or "-".join(Path(options.file).stem.split())
    if labels := options.file != "-" and kind_of_labels(options.file):
        return _import_items(options, name, labels)
    schema, tally = load_schema(options.schema), Tally()
    passed = (each for each in tally.watch(checked_examples(options.file, schema)) if not isinstance(each, Refusal))
    if not (examples := joined_examples(options.file, passed)):
        raise InputError(f"nothing was registered: {tally.refused} refused")
    with open_store() as store:
        dataset = register_dataset(
            store,
            name,
            without_benchmarks(store, examples) if options.training else examples,
            "training" if options.training else "benchmark",
            schema,
        )
    print(f"Registered {dataset.name}: {dataset.articles} articles with {dataset.labels}; {tally.refused} refused.")
    return tally.status


def _import_items(options: argparse.Namespace, name: str, labels: str) -> int:
    from keste.store.store import open_store
    from keste.workflows.table_tasks.datasets import register_items
    from keste.workflows.table_tasks.tasks import TASKS

    tally = Tally(f" {labels}")
    if not (items := [each for each in tally.watch(TASKS[labels].read(options.file)) if not isinstance(each, Refusal)]):
        raise InputError(f"nothing was registered: {tally.refused} refused")
    with open_store() as store:
        dataset = register_items(store, name, TASKS[labels], items, "training" if options.training else "benchmark")
    print(f"Registered {dataset.name}: {dataset.articles} {labels}; {tally.refused} refused.")
    return tally.status


def export_dataset(options: argparse.Namespace) -> int:
    """write a registered dataset as pairs of a text and its table"""
    from keste.formats.extractions import write_lines
    from keste.formats.jsonl import to_json
    from keste.formats.pairs import WRITERS, write_folder
    from keste.labeling.card import card_text
    from keste.store.store import open_store
    from keste.workflows.datasets import load_examples, named_dataset
    from keste.workflows.table_tasks.datasets import task_dataset

    with open_store() as store:
        if found := task_dataset(store, options.name):
            if chosen_format(options) != "jsonl":
                raise InputError(f"{found[0].labels} are written as JSON Lines only")
            with output(options) as out:
                write_lines(map(to_json, found[0].load(store, found[1])), out)
            return 0
        dataset = named_dataset(store, options.name)
        examples = load_examples(store, dataset.object)
    if options.format != "huggingface":
        with output(options) as out:
            WRITERS[chosen_format(options)](examples, out)
    elif not options.output or options.output.exists():
        raise InputError("name a new folder with --output")
    else:
        write_folder(examples, options.output, card_text(dataset.name, dataset.articles, dataset.card))
    return 0
