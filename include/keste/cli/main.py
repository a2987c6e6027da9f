"""Parse the command line, and turn errors into messages and exit statuses."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from keste.cli import airflow, ask, crawl, datasets, describe, evaluation, files, models, operations, store, training
from keste.errors import KesteError

_STATUSES = "exit status: 0 done, 1 failed, 2 wrong usage, 3 some input was refused and the rest was done"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="keste", description="Kazakh news in, traceable tables out.", epilog=_STATUSES
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for group in (files, ask, describe, store, airflow, crawl, evaluation, datasets, models, training, operations):
        group.add_commands(commands)
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"keste {version('keste')}")
        return 0
    if "command" not in options:
        parser.error("name a command")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale, as in every file that Keste writes.
    gc.set_threshold(50_000)  # Importing torch would otherwise spend a second on collections that find nothing.
    logging.basicConfig(format="%(message)s")
    logging.getLogger("keste").setLevel(logging.INFO)
    try:
        return int(options.command(options))
    except BrokenPipeError:  # `keste export | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (KesteError, OSError) as error:
        print(f"keste: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # The same at exit.
