"""What the subcommands share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import BinaryIO, TypeAlias, TypeVar

from keste.errors import InputError
from keste.types.article import Refusal

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
_Item = TypeVar("_Item")

_SOME_REFUSED = 3
_FORMAT_OF_SUFFIX = {".md": "markdown", ".htm": "html", ".json": "jsonl", ".ndjson": "jsonl"}
_FORMATS = ("markdown", "jsonl", "csv", "xlsx", "html")


def add_command(commands: Commands, name: str, run: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(command=run)
    return parser


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON Lines, JSON, CSV, xlsx, text or HTML; - or none for standard input",
    )


def add_output(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument(
        "--format", choices=formats, type=str.lower, help=f"default: by the output's extension, or {formats[0]}"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    parser.set_defaults(formats=formats)


def input_files(options: argparse.Namespace) -> list[str]:
    if not options.files and sys.stdin.isatty():
        raise InputError("name a file, or pipe articles to standard input")
    return list(options.files or ["-"])


def chosen_format(options: argparse.Namespace) -> str:
    suffix = options.output.suffix.lower() if options.output else ""
    implied = suffix[1:] if suffix[1:] in options.formats else _FORMAT_OF_SUFFIX.get(suffix, suffix[1:])
    if not options.format and implied in _FORMATS and implied not in options.formats:
        raise InputError(f"this command cannot write {suffix} files; it writes: {', '.join(options.formats)}")
    return str(options.format or (implied if implied in options.formats else options.formats[0]))


@contextmanager
def output(options: argparse.Namespace) -> Iterator[BinaryIO]:
    """A file is replaced only once all of it has been written."""
    if not options.output:
        if chosen_format(options) == "xlsx" and sys.stdout.isatty():
            raise InputError("xlsx is no text: name a file with --output")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path: Path = options.output.resolve()
    if any(path == Path(given).resolve() for given in getattr(options, "files", ())):
        raise InputError(f"{options.output} is also an input, and would be overwritten")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{options.output} cannot be written: name a file in a folder that exists")
    is_device = path.exists() and not path.is_file()
    partial = path if is_device else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            yield file
        if not is_device:
            partial.replace(path)
    finally:
        if not is_device:
            partial.unlink(missing_ok=True)


class Tally:
    """Shows progress, names each refusal as it passes, and gives the exit status."""

    def __init__(self, unit: str = " articles") -> None:
        self._unit = unit
        self.passed = self.refused = 0

    def watch(self, items: Iterable[_Item]) -> Iterator[_Item]:
        from tqdm import tqdm

        is_watched = sys.stderr.isatty()
        interval = 0.5 if is_watched else 30
        for item in tqdm(
            items, unit=self._unit, delay=max(3, interval), mininterval=interval, leave=False, smoothing=0
        ):
            if isinstance(item, Refusal):
                self.refused += 1
                (tqdm.write if is_watched else print)(f"keste: refused {item}", file=sys.stderr)
            else:
                self.passed += 1
            yield item

    @property
    def status(self) -> int:
        return 0 if not self.refused else _SOME_REFUSED if self.passed else 1


def day(text: str) -> date:
    from keste.kazakh.dates import read_date

    return _read_argument(read_date, text)


def share(text: str) -> float:
    from keste.types.fact import read_confidence

    return _read_argument(read_confidence, text)


def _read_argument(read: Callable[[str], _Item], text: str) -> _Item:
    """argparse would hide the message of a ValueError."""
    try:
        return read(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_confidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confidence", type=share, metavar="P", help="only the facts at least this sure, such as 0.9")


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)
