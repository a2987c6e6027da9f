"""The static table: the paper's five columns, one row a fact."""

from collections.abc import Sequence

from keste.extraction.schema import STATIC_COLUMNS
from keste.extraction.tables.cells import FactCells, assemble
from keste.types.table import Table


def static_table(facts: Sequence[FactCells]) -> Table:
    rows = [(cells.sector, cells.clause, cells.value, cells.period, cells.scope) for cells in facts]
    return assemble("static", None, STATIC_COLUMNS.values(), rows, inferred=(0,))
