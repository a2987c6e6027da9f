"""Read a user's own tables: from Markdown, CSV or xlsx, or from the `table` of a record."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from itertools import accumulate, islice, zip_longest
from pathlib import Path
from typing import Any

import webencodings

from keste.errors import InputError
from keste.extraction.tables.markdown import loose_tables, parse_tables
from keste.extraction.tables.sheet import MOST_CELLS, Sheet, is_filled
from keste.formats.records import open_workbook, read_bytes
from keste.types.table import Table


def read_tables(path: str | Path) -> list[Table]:
    """Each table of a Markdown file, or each sheet of a workbook. Rows of one cell above a header are its title."""
    data, suffix = read_bytes(path, str(path)), Path(path).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        sheets = open_workbook(str(path), data).worksheets
        grids = [[list(map(_shown, row)) for row in islice(sheet.iter_rows(), MOST_CELLS + 2)] for sheet in sheets]
        tables = [table for grid in grids for table in _under_title(_padded(grid))]
    elif suffix in (".csv", ".tsv"):
        tables = _under_title(_delimited(path, _decoded(path, data)))
    else:
        tables = markdown_tables(_decoded(path, data))
    if not tables:
        raise InputError(f"{path}: there is no table in it. Markdown, CSV and xlsx are read")
    try:
        return [Sheet(table).table for table in tables]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def markdown_tables(text: str) -> list[Table]:
    return [Table("dynamic", each.title, each.columns, each.rows) for each in parse_tables(text) or loose_tables(text)]


def table_of(given: object) -> Table:
    """From Markdown, or from `columns` and `rows`, with any `title` and `unit`."""
    if isinstance(given, str) and len(tables := markdown_tables(given)) == 1:
        return Sheet(tables[0]).table
    fields = given if isinstance(given, dict) else {}
    rows: Any = [fields.get("columns"), *fields["rows"]] if isinstance(fields.get("rows"), list) else [None]
    if not all(isinstance(row, list) for row in rows):
        raise InputError("`table` must be one Markdown table, or hold lists of `columns` and `rows`")
    columns, *body = (tuple(map(_text, row)) for row in rows)
    title = " | ".join(filter(None, (_text(fields.get(name)) for name in ("title", "unit"))))
    return Sheet(Table("dynamic", title or None, columns, tuple(body))).table


def _decoded(path: str | Path, data: bytes) -> str:
    try:
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError:
        raise InputError(f'{path}: it is not UTF-8. In Excel, save it as "CSV UTF-8" or as xlsx') from None


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, float):
        return f"{Decimal(f'{value:.15g}'):f}"
    text = value.isoformat("minutes") if isinstance(value, time) else "" if value is None else str(value)
    return " ".join(text.encode(errors="replace").decode().split())


def _shown(cell: Any) -> str:
    """Excel keeps 12% as 0.12."""
    is_share = isinstance(cell.value, int | float) and "%" in cell.number_format
    decimals = cell.number_format.partition(".")[2].partition("%")[0].count("0") if is_share else 0
    return f"{_text(round(cell.value * 100.0, decimals))}%" if is_share else _text(cell.value)


def _delimited(path: str | Path, text: str) -> list[list[str]]:
    """The separator is the one that divides the most lines alike. A comma, which may be decimal, comes last."""

    def evenness(separator: str) -> int:
        widths = Counter(map(len, csv.reader(text[:100_000].splitlines()[:50], delimiter=separator)))
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    is_one_column = re.fullmatch(r"[^,\n]+\n(?:-?\d++(?:,\d++)?\s*+)++", text[:10_000])
    try:
        separator = "\t" if is_one_column else max("\t;|,", key=evenness)
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        return [list(map(_text, row)) for row in islice(rows, MOST_CELLS + 2)]
    except csv.Error as error:
        raise InputError(f"{path}: not valid CSV: {error}") from error


def _padded(rows: Sequence[list[str]]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _under_title(grid: Iterable[list[str]]) -> list[Table]:
    rows = [row for row in grid if any(row)]
    used = {at for row in rows if sum(map(bool, row)) > 1 for at, cell in enumerate(row) if cell} or {0}
    # A header may lack its corner, but a title starts at the left.
    start = next((at for at, row in enumerate(rows) if any(row[min(used) + 1 :])), 0)
    title = " ".join(cell for row in rows[:start] for cell in row if cell and not cell.lower().startswith("sep="))
    used |= {at for row in rows[start:] for at, cell in enumerate(row) if cell}
    kept = [tuple(cell for at, cell in enumerate(row) if at in used) for row in rows[start:]]
    if kept[2:] and _goes_on_header(*kept[:3]):
        kept[:2] = [_joined_header(*kept[:2])]
    return [Table("dynamic", title or None, kept[0], tuple(kept[1:]))] if kept else []


def _goes_on_header(header: Sequence[str], row: Sequence[str], below: Sequence[str]) -> bool:
    """A row with no name of its own does. So does one of names or years under merged cells, above the first amounts."""
    is_merged = "" in header[1:]
    if not row[0]:
        return is_merged or not any(map(str.isdigit, "".join(row)))
    return is_merged and all(map(is_filled, row)) and not _has_amount(row) and _has_amount(below)


def _has_amount(row: Sequence[str]) -> bool:
    return any(re.match(r"\W?(?!(?:19|20)\d\d\b)\d", cell) for cell in row)


def _joined_header(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """Of one in two rows, where a merged cell stands over several, or the units stand below."""
    spread: Iterable[str] = accumulate(upper, lambda before, cell: cell or before)
    return tuple(", ".join(filter(None, pair)) for pair in zip_longest(spread, lower))
