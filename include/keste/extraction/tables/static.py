"""The static table: the paper's five columns, one row a fact."""

from collections.abc import Iterable, Sequence

from keste.extraction.schema import SECTOR_NAMES, STATIC_COLUMNS
from keste.extraction.tables.cells import FactCells, assemble
from keste.types.record import FactRecord
from keste.types.table import EMPTY_CELL, Table


def static_table(facts: Sequence[FactCells]) -> Table:
    rows = [(cells.sector, cells.clause, cells.value, cells.period, cells.scope) for cells in facts]
    return assemble("static", None, STATIC_COLUMNS.values(), rows, inferred=(0,))


def records_table(records: Iterable[FactRecord]) -> Table:
    """The same columns, for stored facts of any articles."""
    rows = (
        (SECTOR_NAMES[r.sector], f"{r.subject} {r.event or ''}".strip(), r.value, r.period_iso or r.period, r.scope)
        for r in records
    )
    cells = tuple(tuple(cell or EMPTY_CELL for cell in row) for row in rows)
    return Table("static", None, tuple(STATIC_COLUMNS.values()), cells)
