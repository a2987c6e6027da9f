"""Turn labels into what a language model is asked and should answer, passage by passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from keste.batching import batched
from keste.extraction.document import Document
from keste.extraction.generative import prompts
from keste.extraction.generative.answers import in_schema_order
from keste.extraction.generative.backends import Request
from keste.extraction.generative.grounding import Grounder
from keste.extraction.generative.passages import Passage, find_passages
from keste.extraction.generative.schema import Schema
from keste.extraction.tables.cells import Cell, assemble
from keste.extraction.tables.layout import lay_out
from keste.extraction.themes import ThemeFinder
from keste.extraction.verification.claims import read_claim
from keste.types.example import Example
from keste.types.table import Regime, Source, Table


@dataclass(frozen=True)
class Pair:
    request: Request
    answer: str


def has_labels_for(example: Example, schema: Schema, regime: Regime) -> bool:
    if example.tables is None:
        return regime == "dynamic" or schema.has_papers_columns
    own = [table for table in example.tables if table.regime == regime]
    is_in_schema = regime == "dynamic" or all(in_schema_order(table, schema) for table in own)
    return not example.tables or (bool(own) and is_in_schema)


def make_pairs(examples: Sequence[Example], schema: Schema, regime: Regime) -> Iterator[Pair]:
    """A cell that its passage does not support is left out, so that the model is never taught to invent."""
    finder = ThemeFinder()
    for batch in batched(examples, 200):
        documents = [Document(example.article) for example in batch]
        for example, document, passages in zip(batch, documents, find_passages(documents, schema, finder), strict=True):
            given = _given_tables(example, document, schema, regime)
            for passage in passages:
                whole = _of_facts(example, passage, regime) if given is None else given
                tables = [part for table in whole if (part := _within(table, passage, schema))]
                request = Request(prompts.messages(schema, regime, passage))
                yield Pair(request, prompts.right_answer(schema, regime, passage, tables))


def _given_tables(example: Example, document: Document, schema: Schema, regime: Regime) -> list[Table] | None:
    """With their sources. None where there are only facts."""
    if example.tables is None:
        return [table for table in example.layouts if table.regime == regime] if example.layouts else None
    own = (in_schema_order(t, schema) if regime == "static" else t for t in example.tables if t.regime == regime)
    return Grounder(document, schema).ground(list(filter(None, own)))


def _of_facts(example: Example, passage: Passage, regime: Regime) -> Sequence[Table]:
    inside = passage.sources
    facts = [f for f in example.article.facts if f.subject and _is_inside([(f.place.start, f.place.end)], inside)]
    return lay_out(passage.document, [facts], [regime])


def _within(table: Table, passage: Passage, schema: Schema) -> Table | None:
    rows, inside = [], passage.sources
    for texts, sources in zip(table.rows, table.sources, strict=True):
        cells = [
            Cell(text, own) if not own or _is_inside(own, inside) else Cell()
            for text, own in zip(texts, sources, strict=True)
        ]
        claims = (read_claim(text, header, None) for text, header in zip(texts, table.columns, strict=True))
        figures = [at for at, claim in enumerate(claims) if claim.kind == "figure"] if schema.is_kazakh else []
        if any(cells[at].sources for at in figures or range(len(cells))):
            rows.append(cells)
    kept = [at for at in range(len(table.columns)) if table.regime == "static" or any(row[at] for row in rows)]
    part = assemble(
        table.regime, table.title, [table.columns[at] for at in kept], [[r[at] for at in kept] for r in rows]
    )
    return part if rows else None


def _is_inside(sources: Sequence[Source], passage: Sequence[Source]) -> bool:
    """A cell that is put together from several places needs one of them."""
    return any(start <= own < end for own, _ in sources for start, end in passage)
