"""Stage 7 for tables that a model or a person wrote: keep the cells that the text supports, each with its source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from keste.extraction.document import Document
from keste.extraction.generative.rows import row_facts
from keste.extraction.generative.schema import Column, Schema
from keste.extraction.repeats import without_repeats
from keste.extraction.schema import MARKS
from keste.extraction.tables.cells import Cell, assemble
from keste.extraction.verification.cells import NO_SUCH_FIGURE, NOT_IN_TEXT, RowVerifier
from keste.extraction.verification.facts import IN_TEASER, verify_facts
from keste.extraction.verification.quotations import find_quotation
from keste.types.fact import Fact, Span
from keste.types.table import EMPTY_CELL, Removal, Table

NOT_IN_VOCABULARY = "the column's vocabulary has no such value"
ODD_HEADER = "its header is no name of a column, or has a number that the text lacks"
_LONGEST_HEADING = 120


@dataclass
class _Row:
    """`facts` are by the column of their figure, as `row_facts` gives them."""

    cells: list[Cell]
    facts: dict[int | None, Fact] = field(default_factory=dict)


class Grounder:
    """Verifies one document's tables, and gathers their facts and the cells that it removed."""

    def __init__(self, document: Document, schema: Schema) -> None:
        self.facts: list[Fact] = []
        self.removed: list[Removal] = []
        self._document, self._schema = document, schema
        self._verifier = RowVerifier(document)

    def ground(self, tables: Sequence[Table]) -> list[Table]:
        """The tables must be of one regime, in which a fact then stands once."""
        rows = [[self._row(table, row) for row in table.rows] for table in tables]
        if self._schema.is_kazakh:
            self._settle([row for own in rows for row in own])
        return [table for table in map(self._assembled, tables, rows) if table.rows]

    def _row(self, table: Table, texts: Sequence[str]) -> _Row:
        closed = self._closed(table)
        texts = [*texts, *[EMPTY_CELL] * len(table.columns)][: len(table.columns)]
        quoted = [EMPTY_CELL if at in closed else text for at, text in enumerate(texts)]
        for at, header in enumerate(table.columns):
            if table.regime == "dynamic" and not self._is_heading(header):
                self._remove(header[:_LONGEST_HEADING], quoted[at], ODD_HEADER)
                quoted[at] = EMPTY_CELL
        row = self._kazakh_row(table, texts, quoted) if self._schema.is_kazakh else self._literal_row(table, quoted)
        for at, column in closed.items():
            if term := column.term(texts[at]):
                row.cells[at] = Cell(term)
            else:
                self._remove(column.name, texts[at], NOT_IN_VOCABULARY)
        return row

    def _kazakh_row(self, table: Table, texts: Sequence[str], quoted: Sequence[str]) -> _Row:
        verdicts = self._verifier.verify(quoted, table.columns)
        cells = [Cell()] * len(quoted)
        for at, verdict in enumerate(verdicts):
            if verdict and verdict.span:
                cells[at] = _cell(quoted[at], verdict.span)
            elif verdict:
                self._remove(table.columns[at], quoted[at], verdict.reason or NO_SUCH_FIGURE)
        return _Row(cells, row_facts(self._verifier.evidence, texts, table.columns, verdicts))

    def _literal_row(self, table: Table, quoted: Sequence[str]) -> _Row:
        """Keste knows no other language's grammar, so a cell must be the text's very words."""
        cells, near = [], 0
        for header, text in zip(table.columns, quoted, strict=True):
            if span := find_quotation(self._document, text, near):
                cells.append(_cell(self._document.cleaned(span), span))
                near = near or self._document.range(span)[1]
            else:
                cells.append(Cell())
                self._remove(header, text, NOT_IN_TEXT)
        return _Row(cells)

    def _settle(self, rows: Sequence[_Row]) -> None:
        """Verify the rows' facts as any engine's, and empty the cells of those that fail or are repeats."""
        proposed = dict.fromkeys(fact for row in rows for fact in row.facts.values())
        verified, removed = verify_facts(self._document, (f for f in proposed if not self._is_teased(f)))
        self.removed += [r for r in removed if r.field in ("value", "subject") and r.reason != IN_TEASER]
        unclaimed = {(fact.value, fact.subject): fact for fact in without_repeats(self._document, verified)}
        self.facts += unclaimed.values()
        for row in rows:
            kept = {at: unclaimed.pop((fact.value, fact.subject), None) for at, fact in row.facts.items()}
            for at, fact in kept.items():
                if at is not None:
                    row.cells[at] = _with_status(row.cells[at], fact) if fact else Cell()
            if not any(kept.values()):
                row.cells = []

    def _assembled(self, table: Table, rows: Sequence[_Row]) -> Table:
        kept = [row.cells for row in rows if any(cell.sources for cell in row.cells)]
        if table.regime == "static":
            return assemble("static", None, table.columns, kept, tuple(self._closed(table)))
        filled = [at for at in range(len(table.columns)) if any(cells[at] for cells in kept)]
        title = table.title if table.title and self._is_heading(table.title) else None
        columns = [table.columns[at] for at in filled]
        return assemble("dynamic", title, columns, [[cells[at] for at in filled] for cells in kept])

    def _closed(self, table: Table) -> dict[int, Column]:
        is_own = table.columns == self._schema.headers
        return {at: column for at, column in enumerate(self._schema.columns) if column.values and is_own}

    def _is_heading(self, text: str) -> bool:
        """A heading is in the writer's own words, but it must not carry a figure or an address into the table."""
        years = {str(year) for mention in self._verifier.evidence.years for year in mention.years}
        tokens = re.findall(r"\d+(?:[.,]\d+)*|\w+://|www\.", text)
        return len(text) <= _LONGEST_HEADING and all(t in years or t in self._document.text for t in tokens)

    def _is_teased(self, fact: Fact) -> bool:
        return bool(fact.value and self._document.sentence_of(fact.value).is_teaser)

    def _remove(self, header: str, text: str, reason: str) -> None:
        if any(map(str.isalnum, text)):
            self.removed.append(Removal(header, text, None, reason))


def _cell(text: str, span: Span) -> Cell:
    return Cell(" ".join(text.split()), ((span.start, span.end),))


def _with_status(cell: Cell, fact: Fact) -> Cell:
    mark = MARKS.get(fact.status)
    if not mark or mark in cell.text:
        return cell
    is_marked = cell.text.endswith(tuple(f"({each})" for each in MARKS.values()))
    return Cell(f"{cell.text[:-1]}, {mark})" if is_marked else f"{cell.text} ({mark})", cell.sources)
