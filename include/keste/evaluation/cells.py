"""Score tables of a user's own schema cell by cell: a cell is right when its column and value are, in any case."""

from collections import Counter
from collections.abc import Sequence

from keste.evaluation.matching import Pair
from keste.evaluation.statements import Phrase, Statement
from keste.extraction.generative.schema import folded
from keste.kazakh.cleaning import clean
from keste.types.table import EMPTY_CELL, Table

_Key = tuple[str, str, str]


def pair_cells(gold: Sequence[Table], predicted: Sequence[Table]) -> tuple[list[Statement], list[Pair]]:
    """Where there are several rows, a cell must also stand in the row of the right first cell, so a swap is wrong."""
    is_named = any(sum(len(table.rows) for table in tables) > 1 for tables in (gold, predicted))
    right, seen = _cells(gold, is_named), Counter[_Key]()
    waiting: dict[_Key, list[Statement]] = {}
    for key, statement in right:
        waiting.setdefault(key, []).append(statement)
    pairs = []
    for key, statement in _cells(predicted, is_named):
        partner = next(iter(waiting.get(key, [])[seen[key] :]), None)
        seen[key] += 1
        pairs.append(Pair(partner, statement, {"fact": bool(partner), "cell": bool(partner)}))
    return [statement for _, statement in right], pairs


def _cells(tables: Sequence[Table], is_named: bool) -> list[tuple[_Key, Statement]]:
    return [
        ((_plain(row[0]) * is_named, _plain(header), _plain(cell)), _statement(header, cell))
        for table in tables
        for row in table.rows
        for header, cell in zip(table.columns, row, strict=False)
        if cell.strip() not in ("", EMPTY_CELL)
    ]


def _plain(text: str) -> str:
    return folded(clean(text).text)


def _statement(header: str, cell: str) -> Statement:
    return Statement(None, f"{header}: {cell}", frozenset(), Phrase(), frozenset(), column=header)
