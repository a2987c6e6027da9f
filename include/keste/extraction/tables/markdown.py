"""Write and read Markdown tables."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from keste.types.table import Table

_SPECIAL = re.compile(r"[\\|`*_\[\]<&~]")
_CELL = re.compile(r"(?:\\.|[^\\|]|\\$)*+")
_ESCAPE_OR_MARKUP = re.compile(r"\\([!-/:-@\[-`{-~])|(<br ?/?>)|(&#?\w+;)|\*\*|__|`")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_RULE = re.compile(r":?[-–—]+:?")


@dataclass(frozen=True)
class MarkdownTable:
    """Rows keep the length that they were written with."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str | None = None
    has_rule: bool = True


def escape(text: str) -> str:
    """The text on one line, where it can neither end a cell nor become markup."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterable[str]:
    yield _line(columns)
    yield _line(["---"] * len(columns))
    yield from map(_line, rows)


def titled_markdown(table: Table) -> str:
    return "\n".join([*([f"# {escape(table.title)}"] if table.title else []), *table_lines(table.columns, table.rows)])


def parse_tables(markdown: str) -> list[MarkdownTable]:
    """Every table in the text: a header, a rule, and the rows down to the first line with no `|`."""
    texts = _LINE_BREAK.split(markdown)
    lines = [_cells(line) if "|" in line else None for line in texts]
    tables, at = [], 0
    while at < len(lines) - 1:
        header, rule = lines[at], lines[at + 1]
        at += 1
        if header and rule and all(map(_RULE.fullmatch, rule)):
            rows, title = [], _title(texts[max(0, at - 3) : at - 1])
            while (at := at + 1) < len(lines) and (row := lines[at]):
                rows.append(row)
            tables.append(MarkdownTable(header, tuple(rows), title))
    return tables


def loose_tables(markdown: str) -> list[MarkdownTable]:
    """Tables as language models write them: with no rule, with blank lines inside, or with none between two.

    Every line with a `|` is in one of them, but for rules and empty rows. A table's first line is its header.
    """
    texts = [line for line in _LINE_BREAK.split(markdown) if line.strip()]
    lines = [_cells(line) if "|" in line else None for line in texts]
    is_rule = [bool(line and all(_RULE.fullmatch(cell) and len(cell) > 1 for cell in line)) for line in lines]
    tables: list[MarkdownTable] = []
    is_inside = False
    for at, line in enumerate(lines):
        has_rule = is_rule[at + 1 : at + 2] == [True]
        if line is None:
            is_inside = False
        elif not any(map(str.isalnum, "".join(line))):
            continue
        elif is_inside and not has_rule:
            tables[-1] = replace(tables[-1], rows=(*tables[-1].rows, line))
        else:
            tables.append(MarkdownTable(line, (), _title(texts[max(0, at - 1) : at]), has_rule))
            is_inside = True
    return tables


def _title(above: Sequence[str]) -> str | None:
    """A heading just above the table."""
    heading = re.fullmatch(r"#+ (.+)", next((line.strip() for line in reversed(above) if line.strip()), ""))
    return _ESCAPE_OR_MARKUP.sub(_unescaped, heading[1]).strip() if heading else None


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
