"""Read a user's labelled file, and refuse the pairs whose tables their texts do not support."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from keste.extraction.document import Document
from keste.extraction.generative.grounding import Grounder
from keste.extraction.generative.schema import Schema
from keste.extraction.verification.cells import NO_SUCH_FIGURE, RowVerifier
from keste.formats.examples import read_each_example
from keste.formats.records import Record
from keste.types.article import Refusal
from keste.types.example import Example, Origin, Split
from keste.types.table import EMPTY_CELL, Table
from keste.workflows.verify import size_fault

log = logging.getLogger(__name__)


_SPLITS: dict[str, Split] = {
    "train": "train",
    "audit": "audit",
    "validation": "validation",
    "dev": "validation",
    "test": "validation",
}


def checked_examples(path: str | Path, schema: Schema) -> Iterator[Example | Refusal]:
    earlier: dict[str, list[Example]] = defaultdict(list)
    has_both = False
    for record, example in read_each_example(path, schema):
        if isinstance(example, Refusal):
            yield example
        elif (
            fault := _clash(example, earlier[example.article.id]) or _blank(record, example) or _fault(example, schema)
        ):
            yield Refusal(example.article.id, fault, record.where)
        else:
            earlier[example.article.id].append(example)
            has_both |= example.tables is None and bool(record.fields.get("table"))
            yield _with_origin(example, record)
    if has_both:
        log.info("Where a record has `facts`, its `table` is not read. To use a table, empty its `facts`.")


def _with_origin(example: Example, record: Record) -> Example:
    """An exported dataset's audit and validation articles must not come back as training data."""
    made_by, reviewers, review, split = (
        str(record.fields.get(name) or "").strip()[:200] for name in ("made_by", "reviewed_by", "review", "split")
    )
    origin = Origin(made_by or "imported", tuple(filter(None, reviewers.split(", "))), is_reviewed=review == "full")
    return replace(example, origin=origin, split=_SPLITS.get(split.lower()))


def _clash(example: Example, earlier: list[Example]) -> str | None:
    """Two records may share an id where they are the two regimes of one text."""
    regimes = [{table.regime for table in each.tables or ()} for each in (example, *earlier)]
    is_other_regime = len(regimes) == 2 and all(regimes) and regimes[0].isdisjoint(regimes[1])
    is_same = all(each.article == example.article for each in earlier) and (example.tables is None or is_other_regime)
    return None if not earlier or is_same else "an earlier record has the same id"


def _blank(record: Record, example: Example) -> str | None:
    is_blank = example.tables == () and "tables" not in record.fields and not str(record.fields["table"] or "").strip()
    return f"its `table` is empty. Write {EMPTY_CELL} there if the text has no facts" if is_blank else None


def _fault(example: Example, schema: Schema) -> str | None:
    tables, document = example.tables or (), Document(example.article)
    if fault := size_fault([(table.columns, *table.rows) for table in tables]):
        return fault
    for value in (fact.value for fact in example.article.facts if fact.value):
        # The labels outrank the grammar, so only a number that starts with another digit is surely wrong.
        written, number = (re.search("[1-9]", each) for each in (value.text, f"{value.number} {value.high}"))
        if written and number and value.text[0].isdigit() and written[0] != number[0]:
            return f"a fact gives {value.number} as the number of {value.text!r}"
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
