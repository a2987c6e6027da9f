"""Read a user's labelled file, and refuse the pairs whose tables their texts do not support."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from keste.extraction.document import Document
from keste.extraction.generative.grounding import Grounder
from keste.extraction.generative.schema import Schema
from keste.extraction.verification.cells import NO_SUCH_FIGURE, RowVerifier
from keste.formats.examples import read_each_example
from keste.types.article import Refusal
from keste.types.example import Example, Origin
from keste.types.table import EMPTY_CELL, Table
from keste.workflows.verify import size_fault


def checked_examples(path: str | Path, schema: Schema) -> Iterator[Example | Refusal]:
    for record, example in read_each_example(path, schema):
        if isinstance(example, Refusal):
            yield example
        elif fault := _fault(example, schema):
            yield Refusal(example.article.id, fault, record.where)
        else:
            yield replace(example, origin=Origin(str(record.fields.get("made_by") or "imported")[:200]))


def _fault(example: Example, schema: Schema) -> str | None:
    tables, document = example.tables or (), Document(example.article)
    if fault := size_fault([(table.columns, *table.rows) for table in tables]):
        return fault
    for table in tables:
        if (table.regime == "static" and table.columns != schema.headers) or (
            example.is_literal and table.regime != "static"
        ):
            return f"the table's columns are not the schema's: {', '.join(schema.headers)}"
        if any(len(row) != len(table.columns) for row in table.rows):
            return "a row of the table has more or fewer cells than its header"
    if schema.has_papers_columns:
        return _kazakh_fault(document, tables)
    grounder = Grounder(document, schema)
    grounder.ground(tables)
    return next((f"{each.field}: {each.text!r}: {each.reason}" for each in grounder.removed), None)


def _kazakh_fault(document: Document, tables: tuple[Table, ...]) -> str | None:
    """One figure that the text lacks is enough. The verifier's other rules are less sure, so they must fail half."""
    verifier = RowVerifier(document)
    verdicts = [
        (cell, verdict)
        for table in tables
        for row in table.rows
        for cell, verdict in zip(row, verifier.verify(row, table.columns), strict=True)
        if verdict and cell != EMPTY_CELL
    ]
    deciding = [pair for pair in verdicts if pair[1].claim.kind == "figure"] or verdicts
    failed = [(cell, verdict.reason) for cell, verdict in deciding if not verdict.span]
    invented = [pair for pair in failed if pair[1] == NO_SUCH_FIGURE]
    if not invented and 2 * len(failed) <= len(deciding):
        return None
    cell, reason = (invented or failed)[0]
    return (
        f"its text does not support {len(failed)} of the table's {len(deciding)} figures or cells. {cell!r}: {reason}"
    )
