"""A fact's fields as text for a reader."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from keste.extraction.document import Document
from keste.extraction.schema import BOUND_SIGNS, MARKS, SECTOR_NAMES
from keste.kazakh.forms import case_of, dictionary_form
from keste.kazakh.periods import period_label
from keste.kazakh.suffixes import POSSESSED
from keste.types.fact import Fact, Span
from keste.types.table import EMPTY_CELL, Regime, Source, Table

_NAME_CONTEXT = 3000  # characters on either side


@dataclass(frozen=True)
class Cell:
    text: str = EMPTY_CELL
    sources: tuple[Source, ...] = ()

    def __bool__(self) -> bool:
        return self.text != EMPTY_CELL


@dataclass(frozen=True)
class FactCells:
    """`clause` is the subject and event as the article inflects them; `subject` and `scope` are dictionary forms."""

    fact: Fact
    sector: Cell
    clause: Cell
    subject: Cell
    event: Cell
    value: Cell
    period: Cell
    scope: Cell


def fact_cells(document: Document, fact: Fact) -> FactCells:
    event, period, scope = fact.event, fact.period, fact.scope
    return FactCells(
        fact,
        sector=Cell(SECTOR_NAMES[fact.sector]),
        clause=_cell(_capitalised(_clause(document, fact)), *fact.subject, event),
        subject=_cell(_capitalised(_subject(document, fact, fact.subject)), *fact.subject),
        event=_cell(document.cleaned(event), event) if event else Cell(),
        value=_cell(_value(document, fact), fact.value),
        period=_cell(period_label(document.cleaned(period), period.iso), period) if period else Cell(),
        scope=_cell(_capitalised(_name(document, scope)), scope) if scope else Cell(),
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
    return Cell(" ".join(text.split()), tuple((s.start, s.end) for s in spans if s)) if text else Cell()


def _capitalised(text: str) -> str:
    is_own_spelling = text[1:2].isupper() or text[:1].isascii()  # eGov, iPhone
    return text if is_own_spelling else text[:1].upper() + text[1:]


def _name(document: Document, span: Span) -> str:
    start, end = document.range(span)
    return dictionary_form(document.text[start:end], document.text[max(0, start - _NAME_CONTEXT) : end + _NAME_CONTEXT])


def _subject(document: Document, fact: Fact, pieces: Sequence[Span]) -> str:
    """Pieces that make one phrase run on; a piece that narrows the one before it follows a comma."""
    text = ""
    for piece, following in zip_longest(pieces, pieces[1:]):
        if following and _runs_on(document, fact, piece, following):
            text += document.cleaned(piece) + " "
        else:
            text += _name(document, piece) + (", " if following else "")
    return text


def _runs_on(document: Document, fact: Fact, piece: Span, following: Span) -> bool:
    in_one_sentence = document.sentence_of(piece) is document.sentence_of(following)
    return not _owns_figure(document, fact, piece) and (in_one_sentence or _is_genitive(document, piece))


def _is_genitive(document: Document, piece: Span) -> bool:
    return case_of(document.cleaned(piece).split()[-1]) == "genitive"


def _owns_figure(document: Document, fact: Fact, piece: Span) -> bool:
    """`техниканың 96 пайызы`: with the figure moved to its own cell, the genitive would be left hanging."""
    figure = fact.value and document.figure_of(fact.value)
    is_possessed = figure and re.fullmatch(f"(?:еу|ау)?{POSSESSED}", figure.suffix)
    return bool(is_possessed and fact.value and piece.end <= fact.value.start and _is_genitive(document, piece))


def _clause(document: Document, fact: Fact) -> str:
    """`Жол жөндеуге бөлінді`. A subject that cannot run into the verb stands in dictionary form, before a colon."""
    if not (event := fact.event):
        return _subject(document, fact, fact.subject)
    home = document.sentence_of(fact.value or event)
    pieces = [piece for piece in fact.subject if not (event.start <= piece.start and piece.end <= event.end)]
    apart = [p for p in pieces if document.sentence_of(p) is not home or _owns_figure(document, fact, p)]
    words = " ".join(document.cleaned(piece) for piece in pieces if piece not in apart)
    for piece in pieces:
        if piece.start < event.start < piece.end:  # The words that both hold are said once.
            event = Span(event.text[piece.end - event.start :], piece.end, event.end)
    clause = f"{words} {document.cleaned(event)}".strip()
    return ": ".join(filter(None, [_subject(document, fact, apart), clause]))


def _value(document: Document, fact: Fact) -> str | None:
    if not fact.value:
        return None
    figure = document.figure_of(fact.value)
    label = figure.label if figure else document.cleaned(fact.value)
    marks = ", ".join(MARKS[mark] for mark in (fact.kind, fact.status) if mark in MARKS)
    return " ".join(filter(None, [BOUND_SIGNS.get(fact.value.bound or ""), label, marks and f"({marks})"]))
