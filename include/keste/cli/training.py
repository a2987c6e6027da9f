"""The command that trains a linker."""

import argparse
from dataclasses import replace
from pathlib import Path

from keste.cli.common import Commands, add_command, count
from keste.errors import InputError


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "train-linker", train_linker)
    parser.add_argument("files", nargs="+", metavar="FILE", help="articles labelled with facts")
    parser.add_argument("--names", type=Path, metavar="FILE", help="names in IOB2, with KazNERD's tags")
    parser.add_argument("--held-out", nargs="+", default=[], metavar="FILE", help="other labels, to calibrate on")
    parser.add_argument("--epochs", type=count, default=6, help="default: 6")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new or empty folder")


def train_linker(options: argparse.Namespace) -> int:
    """train a linker on your labels and Keste's own, for `extract --linker`"""
    from keste.formats.labels import read_labelled
    from keste.training import WRITTEN_ARTICLES
    from keste.training.iob import read_iob

    options.output.mkdir(parents=True, exist_ok=True)
    if any(options.output.iterdir()):
        raise InputError(f"{options.output} is not empty")
    articles = read_labelled([*options.files, *WRITTEN_ARTICLES])
    held_out = read_labelled(options.held_out)
    names = read_iob(options.names, thin=True) if options.names else []

    from keste.training import linker, loop, presets
    from keste.workflows.train.calibration import calibrate

    schedule = replace(presets.linker_preset("default", is_new=True), epochs=options.epochs)
    linker.train_linker(articles, names, options.output, linker.LinkerRecipe(adapter=schedule), loop.Watch())
    calibrate(options.output, held_out)
    print(f"The linker is in {options.output}")
    return 0
