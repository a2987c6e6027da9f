"""Write the results of verifying tables, in each of the five formats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from keste.extraction.tables.markdown import escape, table_lines
from keste.extraction.verification.tables import CellCheck
from keste.formats.extractions import WRITERS as EXTRACTION_WRITERS
from keste.formats.extractions import Extracted, write_lines
from keste.formats.jsonl import to_json
from keste.formats.spreadsheets import Row, csv_lines, write_xlsx
from keste.types.article import Article, Refusal
from keste.types.table import Extraction, Table

_COLUMNS = ("row", "column", "text", "supported", "source or reason")


@dataclass(frozen=True)
class Verified:
    article: Article
    cells: list[CellCheck]

    @property
    def summary(self) -> str:
        return f"{sum(cell.supported for cell in self.cells)} of {len(self.cells)} cells are supported"


Results = Iterable[Verified | Refusal]


def _row(cell: CellCheck) -> tuple[int, int, str, str, str]:
    verdict = "inferred" if cell.inferred else "yes" if cell.supported else "no"
    return cell.row, cell.column, cell.text, verdict, cell.span.text if cell.span else cell.reason or ""


def _rows(results: Results) -> Iterator[Row]:
    yield ("id", *_COLUMNS)
    yield from ((r.article.id, *_row(cell)) for r in results if isinstance(r, Verified) for cell in r.cells)


def _table(result: Verified) -> Table:
    rows = tuple(tuple(map(str, _row(cell))) for cell in result.cells)
    spans = [((cell.span.start, cell.span.end),) if cell.span else () for cell in result.cells]
    return Table("dynamic", result.summary, _COLUMNS, rows, tuple((span,) * len(_COLUMNS) for span in spans))


def _markdown(results: Results, out: BinaryIO) -> None:
    for result in results:
        if isinstance(result, Verified):
            heading = f"## {escape(result.article.id)}: {result.summary}"
            write_lines([heading, "", *table_lines(_COLUMNS, _table(result).rows), ""], out)


def _jsonl(results: Results, out: BinaryIO) -> None:
    lines = (
        {"id": r.article.id, "cells": r.cells}
        if isinstance(r, Verified)
        else {"id": r.id, "cells": [], "error": r.cause}
        for r in results
    )
    write_lines(map(to_json, lines), out)


def _html(results: Results, out: BinaryIO) -> None:
    shown = (
        Extracted(r.article, Extraction(r.article.id, tables=(_table(r),))) if isinstance(r, Verified) else r
        for r in results
    )
    EXTRACTION_WRITERS["html"](shown, out)


WRITERS: dict[str, Callable[[Results, BinaryIO], None]] = {
    "markdown": _markdown,
    "jsonl": _jsonl,
    "csv": lambda results, out: out.writelines(csv_lines(_rows(results))),
    "xlsx": lambda results, out: write_xlsx({"cells": _rows(results)}, out),
    "html": _html,
}
