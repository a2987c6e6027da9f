"""Commands that work on files, with no store."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from keste.cli.common import (
    Commands,
    Tally,
    add_command,
    add_confidence,
    add_files,
    add_output,
    chosen_format,
    input_files,
    output,
)
from keste.types.article import Refusal
from keste.types.table import count_failures

if TYPE_CHECKING:
    from keste.formats.extractions import Extracted, Results

TABLE_FORMATS = ("markdown", "jsonl", "csv", "xlsx", "html")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "extract", extract)
    add_files(parser)
    parser.add_argument(
        "--regime",
        choices=("static", "dynamic", "both"),
        help="default: both, or static for a schema with its own columns",
    )
    parser.add_argument("--engine", help="extractive or generative; default: KESTE_ENGINE, or extractive")
    parser.add_argument("--schema", metavar="FILE", help="your own columns and prompts, for the generative engine")
    parser.add_argument("--linker", type=Path, metavar="FOLDER", help="a linker of your own training")
    add_confidence(parser)
    add_output(parser, TABLE_FORMATS)

    parser = add_command(commands, "verify", verify)
    add_files(parser)
    add_output(parser, TABLE_FORMATS)


def extract(options: argparse.Namespace) -> int:
    """turn articles into tables"""
    from keste.formats.articles import read_articles
    from keste.formats.extractions import WRITERS, write_rows_csv
    from keste.workflows.extract import extract_each
    from keste.workflows.serving import serving_pipeline

    pipeline, tally = serving_pipeline(options.engine, options.schema, options.regime, options.linker), Tally()
    articles = read_articles(input_files(options), any_language=not pipeline.recipe.reads_kazakh)
    results = _counting_faults(tally.watch(extract_each(pipeline, articles, options.confidence)), tally)
    generation = pipeline.recipe.generation
    with output(options) as out:
        if chosen_format(options) == "csv" and generation and not generation.schema.has_papers_columns:
            write_rows_csv(results, out, generation.schema.headers)
        else:
            WRITERS[chosen_format(options)](results, out)
    return tally.status


def verify(options: argparse.Namespace) -> int:
    """check anybody's Markdown tables against their texts"""
    from keste.formats.verdicts import WRITERS
    from keste.workflows.verify import verify_files

    tally = Tally()
    with output(options) as out:
        WRITERS[chosen_format(options)](tally.watch(verify_files(input_files(options))), out)
    return tally.status


def _counting_faults(results: "Results", tally: Tally) -> "Iterator[Extracted | Refusal]":
    reasons, failures = Counter[str](), Counter[str]()
    for result in results:
        if not isinstance(result, Refusal):
            reasons.update(removal.reason for removal in result.extraction.removed)
            failures += count_failures(result.extraction.failures)
            if unread := result.extraction.unread:
                tally.refused += 1
                print(f"keste: article {result.article.id}: no usable answer for {unread} passages", file=sys.stderr)
        yield result
    for reason, count in reasons.most_common():
        print(f"keste: cells removed because {reason}: {count}", file=sys.stderr)
    for kind, count in failures.most_common():
        print(f"keste: answers of the model that were {kind}: {count}", file=sys.stderr)
