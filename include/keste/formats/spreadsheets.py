"""Write CSV and xlsx in which numbers are numbers and text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO

from keste.errors import InputError
from keste.types.record import RECORD_FIELDS, FactRecord

Row = Sequence[object]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_EXCEL_ROWS = 1_048_576
_WIDTHS = {
    "subject": 40,
    "event": 24,
    "value": 22,
    "scope": 28,
    "period": 22,
    "sentence": 80,
    "title": 40,
    "number": 18,
}


def fact_rows(records: Iterable[FactRecord]) -> Iterator[Row]:
    yield RECORD_FIELDS
    for record in records:
        yield [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in vars(record).values()]


def csv_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    yield "\ufeff".encode()  # Without this mark Excel reads UTF-8 in the local code page.
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
        yield line.getvalue().encode()


def write_xlsx(sheets: Mapping[str, Iterable[Row]], out: BinaryIO) -> None:
    """The first row of each sheet is its header."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: object, *, is_header: bool) -> object:
        if not isinstance(value, str):
            return value
        text: Cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        text.data_type = "s"  # openpyxl would take `=…` for a formula.
        if is_header:
            text.font = Font(bold=True)
        return text

    workbook = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, row in enumerate(rows):
            if number == _EXCEL_ROWS:
                raise InputError(f"a sheet holds at most {_EXCEL_ROWS:,} rows: filter the facts, or use CSV")
            for column, header in enumerate(row if number == 0 else (), 1):
                width = _WIDTHS.get(str(header), 13 if header in RECORD_FIELDS else 32)
                sheet.column_dimensions[get_column_letter(column)].width = width
            sheet.append([cell(value, is_header=number == 0) for value in row])
    workbook.save(out)
