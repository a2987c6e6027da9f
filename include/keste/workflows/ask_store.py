"""Ask a question of all the stored facts."""

from collections.abc import Sequence
from dataclasses import replace

from keste.ask import check_question
from keste.ask.finding import nearness, question_terms
from keste.ask.programs import execute
from keste.extraction.tables.sheet import Sheet
from keste.store.facts import FactFilter, StoredFact
from keste.store.ranking import best_facts
from keste.store.store import Store
from keste.types.question import Answer, Program
from keste.types.table import EMPTY_CELL, Table
from keste.workflows.ask import Found, Reader

_COLUMNS, _FIGURE = ("Көрсеткіш", "Мәні", "Кезең", "Аумақ"), (0, 1)
_FOUND, _READ_TOGETHER, _READ_ALONE = 400, 20, 5  # facts
_NEARLY = 0.8  # as near as the nearest
_SURE = 0.9  # Facts from different articles seldom make a sound sum.
_READERS_WEIGHT, _LEAST_FIT = 0.2, 0.4


def ask_store(store: Store, reader: Reader, question: str, wanted: FactFilter) -> Found:
    return ask_facts(reader, question, facts_for(store, question, wanted))


def facts_for(store: Store, question: str, wanted: FactFilter) -> list[StoredFact]:
    """Those that have the most of its words."""
    check_question(question)
    with store.database.reading() as connection:
        return best_facts(connection, question_terms(question), wanted, _FOUND)


def ask_facts(reader: Reader, question: str, facts: Sequence[StoredFact]) -> Found:
    """A computed answer is given where the reader is sure of it, and otherwise the one fact that fits best."""
    shares = nearness(question, [fact.record for fact in facts])
    ranked = sorted(zip(shares, facts, strict=True), key=lambda each: -each[0])
    if not ranked or ranked[0][0] < _LEAST_FIT:
        return Found(Answer())
    together = [fact for share, fact in ranked[:_READ_TOGETHER] if share >= _NEARLY * ranked[0][0]]
    (answer,) = reader.answer([(question, sheet := _sheet(together))])
    if answer.operation not in ("none", "cell") and _chance(answer) > _SURE:
        return Found(answer, sheet.table, together)
    alone = [(share, _ask_fact(reader, question, fact)) for share, fact in ranked[:_READ_ALONE] if share >= _LEAST_FIT]
    fit, best = max(((share * _chance(f.answer) ** _READERS_WEIGHT, f) for share, f in alone), key=lambda each: each[0])
    return best if fit >= _LEAST_FIT else Found(Answer())


def _ask_fact(reader: Reader, question: str, fact: StoredFact) -> Found:
    """Under its sentence. A question often says more than one fact does, so the figure stays a doubtful answer."""
    (answer,) = reader.answer([(question, sheet := _sheet([fact], fact.record.sentence))])
    if answer.operation != "cell":
        doubt = 1 - _chance(answer) if fact.record.value else 0
        answer = replace(execute(sheet, Program("cell", (_FIGURE,))), confidence=round(doubt, 3))
    return Found(answer, sheet.table, [fact])


def _chance(answer: Answer) -> float:
    """The decoder gives none, and is taken at its word."""
    return 1.0 if answer.confidence is None else answer.confidence


def _sheet(facts: Sequence[StoredFact], title: str | None = None) -> Sheet:
    records = (fact.record for fact in facts)
    rows = ((f"{r.subject} {r.event or ''}".strip(), r.value, r.period_iso or r.period, r.scope) for r in records)
    return Sheet(Table("static", title, _COLUMNS, tuple(tuple(cell or EMPTY_CELL for cell in row) for row in rows)))
