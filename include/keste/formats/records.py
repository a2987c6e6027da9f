"""Read a file of any supported format as records with named fields."""

import csv
import io
import json
import re
import sys
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import webencodings

from keste.errors import InputError

if TYPE_CHECKING:
    from openpyxl import Workbook

STANDARD_INPUT = "-"
MOST_BYTES = 512 * 2**20
_HEADER_ROWS = 30  # How far down a header may stand.
_ALIASES = {
    "text": ("мәтін", "мәтіні", "текст", "content", "body"),
    "title": ("тақырып", "тақырыбы", "заголовок", "headline"),
    "published": ("date", "күні", "дата", "published_at", "published at", "publication date"),
    "url": ("link", "сілтеме", "ссылка"),
    "author": ("автор",),
    "category": ("санат", "рубрика"),
    "table": ("кесте", "таблица"),
    "question": ("сұрақ", "вопрос"),
}
_NAMES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases}


@dataclass(frozen=True)
class Record:
    """`fault` says why a line could not be read. `cells` are a spreadsheet's, under the headers that they had."""

    where: str
    fields: dict[str, object]
    fault: str | None = None
    cells: tuple[tuple[object, object], ...] = ()

    def without(self, headers: Collection[str]) -> "Record":
        """As if the spreadsheet had no columns of these names, which are in lower case."""
        kept = tuple(cell for cell in self.cells if str(cell[0]).strip().lower() not in headers)
        return Record(self.where, _named(kept), cells=kept)


def read_records(path: str | Path, wanted: Sequence[str] = ("text",)) -> Iterator[Record]:
    """The format goes by the extension. With none that is known, text that opens like JSON is JSON.

    A header, or a JSON record, is known by having one of the `wanted` fields.
    """
    name = "standard input" if path == STANDARD_INPUT else str(path)
    data, suffix = read_bytes(path, name), Path(path).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _workbook(name, data, wanted)
    if suffix in (".xls", ".doc", ".docx", ".pdf", ".ods", ".gz", ".zip"):
        raise InputError(f"{name}: {suffix} files are not read; save it as JSON Lines, CSV, xlsx, HTML or plain text")
    if suffix in (".html", ".htm"):
        from keste.formats.pages import read_page

        return iter([Record(name, {"id": Path(path).stem} | read_page(data))])
    text: str = webencodings.decode(data, "utf-8")[0]
    if suffix in (".csv", ".tsv"):
        return _delimited(name, text, wanted)
    if suffix in (".json", ".jsonl", ".ndjson") or (suffix != ".txt" and re.match(r'\s*(\[\s*)?\{\s*"', text)):
        return _json(name, text, wanted)
    return iter([Record(name, {"id": "stdin" if path == STANDARD_INPUT else Path(path).stem, "text": text})])


def read_bytes(path: str | Path, name: str) -> bytes:
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            _check_size(name, Path(path).stat().st_size)
            data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    _check_size(name, len(data))
    return data


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name}: over the limit of {MOST_BYTES >> 20} MiB for one file; split it")


def _field_name(header: object) -> str:
    name = str(header).strip().lower()
    return _NAMES.get(name, name)


def _named(pairs: Iterable[tuple[object, object]]) -> dict[str, object]:
    """A field under its own name wins over one under an alias."""
    by_rank = sorted(pairs, key=lambda pair: str(pair[0]).strip().lower() not in _NAMES)
    return {_field_name(header): value for header, value in by_rank}


def _json(name: str, text: str, wanted: Sequence[str]) -> Iterator[Record]:
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(\[|\{\s*\n)", text):  # One document over many lines, not JSON Lines.
            raise InputError(f"{name}: not valid JSON: {error}") from error
        lines = enumerate((line[1] for line in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", text)), 1)
        return (_json_line(f"{name}:{number}", line) for number, line in lines if line.strip())
    if isinstance(whole, dict) and not _is_header(list(whole), wanted):
        lists = [value for value in whole.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
        whole = lists[0] if len(lists) == 1 else whole
    return (
        _json_record(f"{name}:{at}", item) for at, item in enumerate(whole if isinstance(whole, list) else [whole], 1)
    )


def _json_line(where: str, line: str) -> Record:
    try:
        return _json_record(where, json.loads(line))
    except (ValueError, RecursionError) as error:
        return Record(where, {}, f"not valid JSON: {getattr(error, 'msg', error)}")


def _json_record(where: str, item: object) -> Record:
    return Record(where, _named(item.items())) if isinstance(item, dict) else Record(where, {}, "not a JSON object")


def _delimited(name: str, text: str, wanted: Sequence[str]) -> Iterator[Record]:
    """The separator is the one that makes a wanted field a column of its own among the most others."""
    csv.field_size_limit(MOST_BYTES)

    def header_width(separator: str) -> int:
        rows = csv.reader(text[:100_000].splitlines()[:_HEADER_ROWS], delimiter=separator)
        return next((len(row) for row in rows if _is_header(row, wanted)), 0)

    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t|", key=header_width), strict=True)
    try:
        yield from _table(name, reader, wanted)
    except csv.Error as error:
        yield Record(
            f"{name}:{reader.line_num}", {}, f"a quotation mark is out of place ({error}); the rest was not read"
        )


def open_workbook(name: str, data: bytes) -> "Workbook":
    from openpyxl import load_workbook

    try:
        _check_size(name, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise InputError(f"{name}: not an xlsx workbook: {error}") from error
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some programs save a wrong size, and rows past it would be lost.
    return workbook


def _workbook(name: str, data: bytes, wanted: Sequence[str]) -> Iterator[Record]:
    workbook = open_workbook(name, data)
    sheets = [
        s
        for s in workbook.worksheets
        if any(_is_header(row, wanted) for row in s.iter_rows(max_row=_HEADER_ROWS, values_only=True))
    ]
    for sheet in sheets or workbook.worksheets[:1]:
        yield from _table(
            f"{name}:{sheet.title}" if len(sheets) > 1 else name, sheet.iter_rows(values_only=True), wanted
        )


def _is_header(row: Sequence[object], wanted: Sequence[str]) -> bool:
    return any(_field_name(cell) in wanted for cell in row)


def _table(name: str, rows: Iterable[Sequence[object]], wanted: Sequence[str]) -> Iterator[Record]:
    numbered = enumerate(rows, 1)
    header = next(
        (row for _, (_, row) in zip(range(_HEADER_ROWS), numbered, strict=False) if _is_header(row, wanted)), None
    )
    if header is None:
        raise InputError(f"{name}: no column is headed `{wanted[0]}` in the first {_HEADER_ROWS} rows")
    for number, row in numbered:
        filled = [at for at, cell in enumerate(row) if cell is not None and str(cell).strip()]
        if filled and filled[-1] >= len(header):
            yield Record(
                f"{name}:{number}", {}, "the row has more cells than the header: put its text in quotation marks"
            )
        elif filled and list(row) != list(header):
            cells = tuple(zip(header, row, strict=False))
            yield Record(f"{name}:{number}", _named(cells), cells=cells)
