"""Write extractions in each of the five formats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from keste.extraction.records import fact_records
from keste.extraction.tables.markdown import escape, table_lines
from keste.formats.jsonl import to_json
from keste.formats.spreadsheets import Row, csv_lines, fact_rows, write_xlsx
from keste.types.article import Article, Refusal
from keste.types.record import FactRecord
from keste.types.table import Extraction


@dataclass(frozen=True)
class Extracted:
    article: Article
    extraction: Extraction


Results = Iterable[Extracted | Refusal]


def write_lines(lines: Iterable[str], out: BinaryIO) -> None:
    for line in lines:
        out.write(line.encode() + b"\n")


def markdown_lines(result: Extracted) -> Iterator[str]:
    article, extraction = result.article, result.extraction
    yield from (f"## {escape(article.title or article.id)}", "")
    for table in extraction.tables:
        yield from (f"### {escape(table.title)}", "") if table.title else ()
        yield from (*table_lines(table.columns, table.rows), "")
    if extraction.unread:
        yield from (f"Not read: the model gave no usable answer for {extraction.unread} passages.", "")
    elif not extraction.tables:
        yield from ("No facts.", "")


def _markdown(results: Results, out: BinaryIO) -> None:
    write_lines((line for result in _accepted(results) for line in markdown_lines(result)), out)


def _jsonl(results: Results, out: BinaryIO) -> None:
    """A refused article keeps its line, so that the output stays in step with the input."""
    values = (
        r.extraction if isinstance(r, Extracted) else vars(Extraction(r.id)) | {"error": r.cause} for r in results
    )
    write_lines(map(to_json, values), out)


def _csv(results: Results, out: BinaryIO) -> None:
    out.writelines(csv_lines(fact_rows(_records(results))))


def write_rows_csv(results: Results, out: BinaryIO, headers: Sequence[str]) -> None:
    """A user's own columns are not those of a fact, so the CSV holds the static rows."""
    rows = (
        (result.article.id, *row)
        for result in _accepted(results)
        for table in result.extraction.tables
        if table.regime == "static"
        for row in table.rows
    )
    out.writelines(csv_lines(chain([("article_id", *headers)], rows)))


def _xlsx(results: Results, out: BinaryIO) -> None:
    accepted = list(_accepted(results))
    headers = (t.columns for result in accepted for t in result.extraction.tables if t.regime == "static")
    static: list[Row] = [("article_id", *next(headers, ()))]
    dynamic: list[Row] = [("article_id", *[""] * 8)]
    for result in accepted:
        for table in result.extraction.tables:
            rows = [(result.article.id, *row) for row in table.rows]
            if table.regime == "static":
                static += rows
            else:
                dynamic += [(None, table.title), (None, *table.columns), *rows, ()]
    tables = {name: rows for name, rows in (("static", static), ("dynamic", dynamic)) if rows[1:]}
    has_facts = not tables or any(result.extraction.facts for result in accepted)
    write_xlsx(({"facts": fact_rows(_records(accepted))} if has_facts else {}) | tables, out)


def _html(results: Results, out: BinaryIO) -> None:
    from keste.formats.html import environment

    out.writelines(piece.encode() for piece in environment().get_template("extractions.html").generate(results=results))


def _accepted(results: Results) -> Iterator[Extracted]:
    return (result for result in results if isinstance(result, Extracted))


def _records(results: Results) -> Iterator[FactRecord]:
    return (record for result in _accepted(results) for record in fact_records(result.article, result.extraction))


WRITERS: dict[str, Callable[[Results, BinaryIO], None]] = {
    "markdown": _markdown,
    "jsonl": _jsonl,
    "csv": _csv,
    "xlsx": _xlsx,
    "html": _html,
}
