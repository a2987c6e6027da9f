"""Stage 7 for tables that a model or a person wrote: keep the cells that the text supports, each with its source."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from keste.extraction.document import Document
from keste.extraction.generative.headings import LONGEST_HEADING, is_fair_header, is_fair_title
from keste.extraction.generative.rows import row_facts
from keste.extraction.generative.schema import Column, Schema
from keste.extraction.repeats import without_repeats
from keste.extraction.schema import MARKS
from keste.extraction.tables.cells import Cell, assemble
from keste.extraction.verification.cells import NO_SUCH_FIGURE, NOT_IN_TEXT, RowVerifier
from keste.extraction.verification.claims import without_marks
from keste.extraction.verification.facts import IN_TEASER, verify_facts
from keste.extraction.verification.quotations import find_quotation
from keste.types.fact import Fact, Span, Value
from keste.types.table import EMPTY_CELL, Removal, Table

NOT_IN_VOCABULARY = "the column's vocabulary has no such value"
ODD_HEADER = "its header has a number, a name or an address that the text lacks"
APART = "no sentence of the text says these things together"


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
        self.repeats: list[Value] = []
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
            if table.regime == "dynamic" and not is_fair_header(self._verifier.evidence, header):
                self._remove(header[:LONGEST_HEADING], quoted[at], ODD_HEADER)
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
        facts = row_facts(self._verifier.evidence, texts, table.columns, verdicts)
        has_figure = any(verdict and verdict.claim.kind == "figure" for verdict in verdicts) or any(
            text[:1].isdigit() and kept == EMPTY_CELL for text, kept in zip(texts, quoted, strict=True)
        )
        if has_figure and not (table.regime == "static" and not self._schema.has_papers_columns):
            facts.pop(None, None)  # The row was about its figure. Under a user's own columns, it need not be.
        if not facts and not has_figure:
            self._remove("row", " · ".join(cell.text for cell in cells if cell), APART)
        return _Row(cells, facts)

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
        self.repeats += [fact.value for fact in verified if fact.value and (fact.value, fact.subject) not in unclaimed]
        for row in rows:
            kept = {at: unclaimed.pop((fact.value, fact.subject), None) for at, fact in row.facts.items()}
            for at, fact in kept.items():
                if at is not None:
                    figure = fact and self._document.figure_of(fact.place)
                    row.cells[at] = _with_marks(row.cells[at], fact, figure.is_former) if fact and figure else Cell()
            if not any(kept.values()):
                row.cells = []

    def _assembled(self, table: Table, rows: Sequence[_Row]) -> Table:
        kept = [row.cells for row in rows if any(cell.sources for cell in row.cells)]
        if table.regime == "static":
            return assemble("static", None, table.columns, kept, tuple(self._closed(table)))
        filled = [at for at in range(len(table.columns)) if any(cells[at] for cells in kept)]
        title = table.title if table.title and is_fair_title(self._verifier.evidence, table.title) else None
        columns = [table.columns[at] for at in filled]
        return assemble("dynamic", title, columns, [[cells[at] for at in filled] for cells in kept])

    def _closed(self, table: Table) -> dict[int, Column]:
        is_own = table.columns == self._schema.headers
        return {at: column for at, column in enumerate(self._schema.columns) if column.values and is_own}

    def _is_teased(self, fact: Fact) -> bool:
        return bool(fact.value and self._document.sentence_of(fact.value).is_teaser)

    def _remove(self, header: str, text: str, reason: str) -> None:
        if any(map(str.isalnum, text)):
            self.removed.append(Removal(header, text, None, reason))


def _cell(text: str, span: Span) -> Cell:
    return Cell(" ".join(text.split()), ((span.start, span.end),))


def _with_marks(cell: Cell, fact: Fact, is_former: bool) -> Cell:
    """The marks are written anew from the fact. A sign says which way a figure went without one."""
    text = without_marks(cell.text)
    role = "former" if is_former and fact.kind == "level" else fact.kind if text != cell.text else None
    marks = ", ".join(MARKS[mark] for mark in (role, fact.status) if mark and mark in MARKS)
    return Cell(f"{text} ({marks})" if marks else text, cell.sources)
