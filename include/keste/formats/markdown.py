"""Write and read Markdown tables."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_SPECIAL = re.compile(r"[\\|`*_\[\]<&~]")
_CELL = re.compile(r"(?:\\.|[^\\|]|\\$)*+")
_ESCAPE_OR_MARKUP = re.compile(r"\\([!-/:-@\[-`{-~])|(<br ?/?>)|(&#?\w+;)|\*\*|__|`")
_RULE = re.compile(r":?[-–—]+:?")


@dataclass(frozen=True)
class MarkdownTable:
    """Rows keep the length that they were written with."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def escape(text: str) -> str:
    """The text on one line, where it can neither end a cell nor become markup."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterable[str]:
    yield _line(columns)
    yield _line(["---"] * len(columns))
    yield from map(_line, rows)


def parse_tables(markdown: str) -> list[MarkdownTable]:
    """Every table in the text: a header, a rule, and the rows down to the first line with no `|`."""
    lines = [_cells(line) if "|" in line else None for line in re.split(r"\r\n?|\n", markdown)]
    tables, at = [], 0
    while at < len(lines) - 1:
        header, rule = lines[at], lines[at + 1]
        at += 1
        if header and rule and all(map(_RULE.fullmatch, rule)):
            rows = []
            while (at := at + 1) < len(lines) and (row := lines[at]):
                rows.append(row)
            tables.append(MarkdownTable(header, tuple(rows)))
    return tables


def _line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(map(escape, cells)) + " |"


def _cells(line: str) -> tuple[str, ...]:
    line, cells = line.strip(), []
    position = int(line.startswith("|"))
    while position < len(line) and (cell := _CELL.match(line, position)):
        cells.append(_ESCAPE_OR_MARKUP.sub(_unescaped, cell[0]).strip())
        position = cell.end() + 1
    return tuple(cells)


def _unescaped(match: re.Match[str]) -> str:
    escaped, line_break, entity = match.groups()
    return escaped or (" " if line_break else html.unescape(entity or ""))
