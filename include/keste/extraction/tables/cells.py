"""A fact's fields as text for a reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from keste.extraction.document import Document
from keste.extraction.schema import BOUND_SIGNS, MARKS, SECTOR_NAMES
from keste.extraction.tables.wording import clause_text, counted_noun, name_text, subject_text
from keste.kazakh.periods import period_label
from keste.types.fact import Fact, Span
from keste.types.table import EMPTY_CELL, Regime, Source, Table


@dataclass(frozen=True)
class Cell:
    text: str = EMPTY_CELL
    sources: tuple[Source, ...] = ()

    def __bool__(self) -> bool:
        return self.text != EMPTY_CELL


@dataclass(frozen=True)
class FactCells:
    """`clause` is the subject and event as the article inflects them; `subject` and `scope` are dictionary forms.

    `role` says whether the figure is a level, a former level, or the size of a change. `named_value` is the figure
    with its subject, for a row that is headed by another.
    """

    fact: Fact
    sentence: int
    role: str
    sector: Cell
    clause: Cell
    subject: Cell
    event: Cell
    value: Cell
    named_value: Cell
    period: Cell
    scope: Cell


def fact_cells(document: Document, fact: Fact) -> FactCells:
    event, period, scope = fact.event, fact.period, fact.scope
    subject = subject_text(document, fact)
    return FactCells(
        fact,
        sentence=document.sentence_of(fact.place).index,
        role=_role(document, fact),
        sector=Cell(SECTOR_NAMES[fact.sector]),
        clause=_cell(_capitalised(clause_text(document, fact)), *fact.subject, event),
        subject=_cell(_capitalised(subject), *fact.subject),
        event=_cell(document.cleaned(event), event) if event else Cell(),
        value=_cell(_value(document, fact, counted_noun(document, fact)), fact.value),
        named_value=_cell(_value(document, fact, subject), fact.value, *fact.subject),
        period=_cell(period_label(document.cleaned(period), period.iso), period) if period else Cell(),
        scope=_cell(_capitalised(name_text(document, scope)), scope) if scope else Cell(),
    )


def assemble(
    regime: Regime,
    title: str | None,
    columns: Iterable[str],
    rows: Sequence[Sequence[Cell]],
    inferred: tuple[int, ...] = (),
) -> Table:
    texts = tuple(tuple(cell.text for cell in row) for row in rows)
    return Table(
        regime, title, tuple(columns), texts, tuple(tuple(cell.sources for cell in row) for row in rows), inferred
    )


def _cell(text: str | None, *spans: Span | None) -> Cell:
    return (
        Cell(" ".join(_with_paired_quotes(text).split()), tuple((s.start, s.end) for s in spans if s))
        if text
        else Cell()
    )


def _with_paired_quotes(text: str) -> str:
    """A span that starts or ends inside a quoted name has only one of its marks."""
    return text if text.count("«") == text.count("»") else text.replace("«", "").replace("»", "")


def _capitalised(text: str) -> str:
    is_own_spelling = text[1:2].isupper() or text[:1].isascii()  # eGov, iPhone
    return text if is_own_spelling else text[:1].upper() + text[1:]


def _role(document: Document, fact: Fact) -> str:
    """The fact's kind, or `former` for the level that a change starts from: `29 пайыздан 34 пайызға өсті`."""
    figure = document.figure_of(fact.value) if fact.value else None
    return "former" if figure and figure.is_former and fact.kind == "level" else fact.kind


def _value(document: Document, fact: Fact, words: str | None) -> str | None:
    if not fact.value:
        return None
    figure = document.figure_of(fact.value)
    label = figure.label if figure else document.cleaned(fact.value)
    marks = ", ".join(MARKS[mark] for mark in (_role(document, fact), fact.status) if mark in MARKS)
    return " ".join(filter(None, [BOUND_SIGNS.get(fact.value.bound or ""), label, words, marks and f"({marks})"]))
