"""Verify anybody's table against its text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from keste.extraction.document import Document
from keste.extraction.verification.cells import RowVerifier
from keste.types.article import Article
from keste.types.fact import Span


@dataclass(frozen=True)
class CellCheck:
    """Rows and columns count from 0. An `inferred` cell, such as a sector, has the span of its row's figure."""

    row: int
    column: int
    text: str
    supported: bool
    span: Span | None
    reason: str | None
    inferred: bool


def verify_table(article: Article, rows: Iterable[tuple[Sequence[str], Sequence[str]]]) -> list[CellCheck]:
    """A check for each cell that is not empty. Each row comes after its header, and may be longer or shorter."""
    verifier = RowVerifier(Document(article))
    return [
        CellCheck(row, column, cells[column], bool(verdict.span), verdict.span, verdict.reason, verdict.inferred)
        for row, (columns, cells) in enumerate(rows)
        for column, verdict in enumerate(verifier.verify(cells, [*columns, *[""] * len(cells)][: len(cells)]))
        if verdict
    ]
