"""The command that puts tables into words."""

import argparse
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from keste.batching import batched
from keste.cli.common import Commands, Tally, add_command, add_output, chosen_format, output
from keste.cli.tables import add_table_choice, chosen_tables
from keste.errors import InputError
from keste.types.article import Refusal
from keste.types.table import Place

if TYPE_CHECKING:
    from keste.types.description import Described, Description


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "describe", describe)
    add_table_choice(parser, "records with `id` and `table`")
    parser.add_argument("--lang", choices=("kk", "ru", "en"), type=str.lower, help="default: the table's own")
    parser.add_argument(
        "--cells", nargs="+", type=_cell, default=(), metavar="B2", help="state these; row 1 is the header"
    )
    add_output(parser, ("text", "jsonl"))


def describe(options: argparse.Namespace) -> int:
    """put a table into sentences that are checked against it"""
    from keste.formats.extractions import write_lines
    from keste.formats.jsonl import to_json

    def line(result: "tuple[str, Description] | Refusal") -> str | None:
        if isinstance(result, Refusal):
            return to_json({"id": result.id, "error": result.cause}) if chosen_format(options) == "jsonl" else None
        name, made = result
        if chosen_format(options) == "jsonl":
            return to_json({"id": name} | {field: own for field, own in vars(made).items() if field != "withheld"})
        return f"{name}: {made.text}" if options.batch else made.text

    tally = Tally(" tables")
    with output(options) as out:
        write_lines(filter(None, map(line, tally.watch(_described(options)))), out)
    return tally.status


def _described(options: argparse.Namespace) -> "Iterator[tuple[str, Description] | Refusal]":
    from keste.workflows.describe import describe_each
    from keste.workflows.serving import store_if_any

    for batch in batched(_items(options), 100):
        made = iter(
            describe_each(store_if_any(), [each for each in batch if not isinstance(each, Refusal)], options.lang)
        )
        for item in batch:
            result = item if isinstance(item, Refusal) else next(made)
            yield result if isinstance(result, Refusal) else (item.id, result)


def _items(options: argparse.Namespace) -> "Iterator[Described | Refusal]":
    from keste.formats.table_records import read_described
    from keste.types.description import Described

    if not (options.batch or options.table or options.article):
        raise InputError("name the tables with --table, --article or --batch")
    tables, _ = chosen_tables(options)
    if options.cells and len(tables) != 1:
        raise InputError("--cells is for a file with one table. In a batch, a record has its own `cells`")
    own = (Described(str(at), table, cells=tuple(options.cells)) for at, table in enumerate(tables, 1))
    return read_described(options.batch) if options.batch else own


def _cell(text: str) -> Place:
    if not (match := re.fullmatch(r"([A-Z])([2-9]|[1-9]\d+)", text.upper().strip(" ,"))):
        raise argparse.ArgumentTypeError(f"{text!r} is not a cell below the header, such as B2")
    return int(match[2]) - 2, ord(match[1]) - ord("A")
