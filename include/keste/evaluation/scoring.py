"""Score one record (equations 20 to 23)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from keste.evaluation.cells import pair_cells
from keste.evaluation.matching import Pair, pair_up, same_period, shares_half
from keste.evaluation.shape import compression, structure
from keste.evaluation.statements import TEXT_FIELDS, Keys, Phrase, Statement, of_facts, of_tables
from keste.extraction.document import Document
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.static import static_table
from keste.types.example import Example, Prediction
from keste.types.table import Regime, Table

MEASURES = ("coverage", "accuracy", "precision", "compression", "structure")
FIELDS = ("value", *TEXT_FIELDS, "status", "kind", "sector")


@dataclass(frozen=True)
class RecordScore:
    """`measures` is empty where there was nothing to find and nothing was said: such a record is in no mean."""

    measures: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)


def gold_statements(example: Example) -> list[Statement]:
    article = example.article
    if example.tables is None:
        return of_facts(article.facts, article.published)
    return of_tables(_of_one_regime(example.tables), article.published)


def compare(
    example: Example, prediction: Prediction, regime: Regime | None = None
) -> tuple[list[Statement], list[Pair]]:
    """The right statements and the pairs. With a `regime` its tables are read; without, the facts if there are any."""
    if example.is_literal:
        return pair_cells(example.tables or (), _tables(prediction, regime))
    published, gold = example.article.published, gold_statements(example)
    if regime or prediction.facts is None:
        predicted = of_tables(_tables(prediction, regime), published)
    else:
        predicted = of_facts(prediction.facts, published)
    return gold, pair_up(gold, predicted, example.article.unscored)


def score_record(example: Example, prediction: Prediction, regime: Regime | None = None) -> RecordScore:
    gold, pairs = compare(example, prediction, regime)
    if not gold and not pairs:
        return RecordScore()
    cells, matched = _cells(pairs), sum(pair.right["fact"] for pair in pairs)
    tables = _tables(prediction, regime) or _assembled(example, prediction, regime)
    published = example.article.published
    measures = {"coverage": matched / len(gold)} if gold else {}
    measures |= {
        "accuracy": sum(cells) / max(len(cells), 1),
        "precision": matched / max(len(pairs), 1),
        "compression": compression(tables, published),
        "structure": structure(tables, published),
    }
    counts = Counter(gold=len(gold), predicted=len(pairs), matched=matched, cells=len(cells), right_cells=sum(cells))
    for pair in (pair for pair in pairs if "subject" in pair.right):
        counts.update(["paired", *(name for name in FIELDS if pair.right[name])])
    return RecordScore(measures, dict(counts))


def _tables(prediction: Prediction, regime: Regime | None) -> Sequence[Table]:
    return (
        [table for table in prediction.tables if table.regime == regime]
        if regime
        else _of_one_regime(prediction.tables)
    )


def _of_one_regime(tables: Sequence[Table]) -> Sequence[Table]:
    """Both regimes say the same facts, so where there are both, the static table stands for them."""
    return [table for table in tables if table.regime == "static"] or tables


def _assembled(example: Example, prediction: Prediction, regime: Regime | None) -> list[Table]:
    """The static table of a system that gives facts and no tables."""
    if regime or not prediction.facts:
        return []
    document = Document(example.article)
    quoted = [f for f in prediction.facts if f.subject and all(s.quotes(example.article.text) for s in f.spans())]
    return [static_table([fact_cells(document, fact) for fact in quoted])]


def _cells(pairs: list[Pair]) -> list[bool]:
    """Whether each filled cell is right. A row's words count once, however many figures it has."""
    cells: list[bool] = []
    rows: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        predicted, right = pair.predicted, pair.right
        if predicted.amount:
            cells.append(right.get("value", False) and right["place"])
        if "cell" in right:
            cells.append(right["cell"])
        elif "subject" in right:
            cells += [right[name] for name in TEXT_FIELDS if predicted.fields[name].text]
        else:
            rows[predicted.row or predicted].append(pair)
    for row in rows.values():
        first = row[0].predicted
        gold = [pair.gold for pair in row if pair.gold]
        cells += [_is_right(cell, gold) for cell in first.cells or first.fields.values() if cell.text]
    return cells


def _is_right(cell: Phrase, gold: list[Statement]) -> bool:
    words = Keys().union(*(statement.words for statement in gold))
    is_of_label = bool(cell.keys) and not cell.iso and shares_half(cell.keys, words)
    return is_of_label or any(same_period(each.period, cell) for each in gold)
