"""Commands that work on files, with no store."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from keste.cli.common import Commands, Tally, add_command, add_files, add_output, chosen_format, input_files, output
from keste.types.article import Refusal

if TYPE_CHECKING:
    from keste.formats.extractions import Extracted, Results

TABLE_FORMATS = ("markdown", "jsonl", "csv", "xlsx", "html")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "extract", extract)
    add_files(parser)
    parser.add_argument("--regime", choices=("static", "dynamic", "both"), default="both", help="default: both")
    parser.add_argument("--engine", default="extractive", help="default: extractive")
    parser.add_argument("--linker", type=Path, metavar="FOLDER", help="a linker of your own training")
    add_output(parser, TABLE_FORMATS)

    parser = add_command(commands, "verify", verify)
    add_files(parser)
    add_output(parser, TABLE_FORMATS)


def extract(options: argparse.Namespace) -> int:
    """turn articles into tables"""
    from keste.extraction.pipeline import Pipeline
    from keste.extraction.recipe import Recipe
    from keste.formats.articles import read_articles
    from keste.formats.extractions import WRITERS
    from keste.workflows.extract import extract_each

    pipeline, tally = Pipeline(Recipe.for_regime(options.regime, options.engine, options.linker)), Tally()
    results = tally.watch(extract_each(pipeline, read_articles(input_files(options))))
    with output(options) as out:
        WRITERS[chosen_format(options)](_counting_removals(results), out)
    return tally.status


def verify(options: argparse.Namespace) -> int:
    """check anybody's Markdown tables against their texts"""
    from keste.formats.verdicts import WRITERS
    from keste.workflows.verify import verify_files

    tally = Tally()
    with output(options) as out:
        WRITERS[chosen_format(options)](tally.watch(verify_files(input_files(options))), out)
    return tally.status


def _counting_removals(results: "Results") -> "Iterator[Extracted | Refusal]":
    reasons: Counter[str] = Counter()
    for result in results:
        if not isinstance(result, Refusal):
            reasons.update(removal.reason for removal in result.extraction.removed)
        yield result
    for reason, count in reasons.most_common():
        print(f"keste: cells removed because {reason}: {count}", file=sys.stderr)
