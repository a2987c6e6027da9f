"""A fact's fields as text for a reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from keste.extraction.document import Document
from keste.extraction.schema import BOUND_SIGNS, MARKS, SECTOR_NAMES
from keste.extraction.tables.wording import clause_text, counted_noun, name_text, subject_text
from keste.kazakh.periods import period_label
from keste.types.fact import Fact, Span
from keste.types.table import EMPTY_CELL, Regime, Source, Table

_LEAD = 24  # characters


@dataclass(frozen=True)
class Cell:
    text: str = EMPTY_CELL
    sources: tuple[Source, ...] = ()

    def __bool__(self) -> bool:
        return self.text != EMPTY_CELL


@dataclass(frozen=True)
class FactCells:
    """`clause` is the subject and event as the article inflects them; `subject` and `scope` are dictionary forms.

    `role` says whether the figure is a level, a former level, or the size of a change. `lead` and `trail` are the
    words just around the figure.
    """

    fact: Fact
    sentence: int
    role: str
    sector: Cell
    clause: Cell
    subject: Cell
    event: Cell
    value: Cell
    period: Cell
    scope: Cell
    lead: str
    trail: str

    @property
    def sort(self) -> str:
        """The unit of a level, `former`, or `change`."""
        unit = self.fact.value.unit if self.fact.value else "other"
        return {"level": unit, "former": "former"}.get(self.role, "change")


def fact_cells(document: Document, fact: Fact) -> FactCells:
    event, period, scope = fact.event, fact.period, fact.scope
    subject, sentence = subject_text(document, fact), document.sentence_of(fact.place)
    start, end = document.range(fact.place)
    return FactCells(
        fact,
        sentence=sentence.index,
        role=_role(document, fact),
        sector=Cell(SECTOR_NAMES[fact.sector]),
        clause=quoting(clause_text(document, fact), *fact.subject, event),
        subject=quoting(subject, *fact.subject),
        event=_cell(document.cleaned(event), event) if event else Cell(),
        value=value_cell(document, fact, counted_noun(document, fact)),
        period=_cell(period_label(document.cleaned(period), period.iso), period) if period else Cell(),
        scope=quoting(name_text(document, scope), scope) if scope else Cell(),
        lead=document.text[max(sentence.start, start - _LEAD) : start].lower(),
        trail=" ".join(document.text[end : min(sentence.end, end + _LEAD)].split()[:1]),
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


def quoting(text: str | None, *spans: Span | None) -> Cell:
    return _cell(text and _capitalised(text), *spans)


def value_cell(document: Document, fact: Fact, words: str | None) -> Cell:
    return _cell(_value(document, fact, words), fact.value)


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
