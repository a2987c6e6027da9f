"""Ask a question of all the stored facts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from keste.ask import check_question
from keste.ask.finding import nearness, question_terms
from keste.ask.fitting import Signs, chances, numbers_in, signs_of
from keste.ask.programs import execute
from keste.ask.reader.config import BUNDLED
from keste.extraction.tables.sheet import Sheet
from keste.store.facts import FactFilter, StoredFact
from keste.store.ranking import best_facts
from keste.store.store import Store
from keste.types.question import Answer, Program
from keste.types.table import EMPTY_CELL, Table
from keste.workflows.ask import Found, Reader, encoder_reader

_COLUMNS, _FIGURE = ("Көрсеткіш", "Мәні", "Кезең", "Аумақ"), (0, 1)
_FOUND, _WEIGHED = 400, 20  # facts
_NEARLY = 0.8  # as near as the nearest
_SURE = 0.9  # Facts from different articles seldom make a sound sum.
_LEAST_NEARNESS, _LEAST_CHANCE = 0.4, 0.35

_Near = list[tuple[float, StoredFact]]


def ask_store(store: Store, reader: Reader, question: str, wanted: FactFilter) -> Found:
    return ask_facts(reader, question, facts_for(store, question, wanted))


def facts_for(store: Store, question: str, wanted: FactFilter) -> list[StoredFact]:
    """Those that have the most of its words."""
    check_question(question)
    with store.database.reading() as connection:
        return best_facts(connection, question_terms(question), wanted, _FOUND)


def ask_facts(reader: Reader, question: str, facts: Sequence[StoredFact]) -> Found:
    """A computed answer is given where the reader is sure of it, and otherwise the one fact that fits best."""
    if not (near := nearest_facts(reader, question, facts)):
        return Found(Answer())
    return _computed(reader, question, near) or _looked_up(reader, question, near) or Found(Answer())


def nearest_facts(reader: Reader, question: str, facts: Sequence[StoredFact]) -> _Near:
    """Each with its nearness. One that would only repeat a figure of the question is left out."""
    shares, named = nearness(question, [fact.record for fact in facts]), numbers_in(question)

    def repeats(fact: StoredFact) -> bool:
        own = numbers_in(fact.record.value or "")
        return bool(own) and own <= named and _ask_fact(reader, question, fact).answer.cells == (_FIGURE,)

    ranked = sorted(zip(shares, facts, strict=True), key=lambda each: -each[0])
    return [(share, fact) for share, fact in ranked[:_WEIGHED] if not repeats(fact)]


def signs_for(question: str, near: _Near) -> list[Signs]:
    """Always by the bundled reader's vectors, to which the weights of the signs were fitted."""
    return signs_of(question, [(share, fact.record) for share, fact in near], encoder_reader(BUNDLED).word_vectors)


def _computed(reader: Reader, question: str, near: _Near) -> Found | None:
    if near[0][0] < _LEAST_NEARNESS:
        return None
    together = [fact for share, fact in near if share >= _NEARLY * near[0][0]]
    (answer,) = reader.answer([(question, sheet := _sheet(together))])
    is_sure = answer.confidence is None or answer.confidence > _SURE  # The decoder gives none.
    return Found(answer, sheet.table, together) if is_sure and answer.operation not in ("none", "cell") else None


def _looked_up(reader: Reader, question: str, near: _Near) -> Found | None:
    """Reports of one figure pool their chances."""
    reports = defaultdict(list)
    for chance, (_, fact) in zip(chances(signs_for(question, near)), near, strict=True):
        reports[fact.record.number, fact.record.unit].append((chance, fact))
    best = max(reports.values(), key=lambda own: sum(chance for chance, _ in own))
    if (pooled := sum(chance for chance, _ in best)) < _LEAST_CHANCE:
        return None
    found = _ask_fact(reader, question, max(best, key=lambda each: each[0])[1])
    return replace(found, answer=replace(found.answer, confidence=round(float(pooled), 3)))


def _ask_fact(reader: Reader, question: str, fact: StoredFact) -> Found:
    """Its figure, unless the reader, who also sees its sentence, takes another cell."""
    (answer,) = reader.answer([(question, sheet := _sheet([fact], fact.record.sentence))])
    if answer.operation != "cell" and fact.record.value:
        answer = execute(sheet, Program("cell", (_FIGURE,)))
    return Found(answer, sheet.table, [fact])


def _sheet(facts: Sequence[StoredFact], title: str | None = None) -> Sheet:
    records = (fact.record for fact in facts)
    rows = ((f"{r.subject} {r.event or ''}".strip(), r.value, r.period_iso or r.period, r.scope) for r in records)
    return Sheet(Table("static", title, _COLUMNS, tuple(tuple(cell or EMPTY_CELL for cell in row) for row in rows)))
