"""The command that scores predictions."""

import argparse

from keste.cli.common import Commands, add_command
from keste.errors import JudgeError
from keste.settings import Settings


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument("gold", metavar="GOLD", help="articles with `facts`, or with a Markdown `table`")
    parser.add_argument(
        "predicted", metavar="PREDICTED", help="what `keste extract --format jsonl` prints, or `id` and `table`"
    )
    parser.add_argument("--schema", metavar="FILE", help="your own columns: tables are then scored cell by cell")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def evaluate(options: argparse.Namespace) -> int:
    """score any system's facts or tables against labels"""
    from keste.evaluation.report import EXPLAINED
    from keste.evaluation.text import summary_lines
    from keste.extraction.generative.schema import load_schema
    from keste.formats.jsonl import to_json
    from keste.workflows.evaluate_files import evaluate_files

    summary, judged = evaluate_files(
        options.gold, options.predicted, Settings.from_environment(), load_schema(options.schema)
    )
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
