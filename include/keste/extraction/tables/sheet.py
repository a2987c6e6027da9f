"""Anybody's table, with its language and its figures read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice

from keste.errors import InputError
from keste.extraction.tables.quantities import Quantity, column_under, read_quantity, unit_named
from keste.kazakh import lexicon
from keste.kazakh.language import Language, language_of
from keste.types.table import Place, Table

MOST_CELLS, MOST_COLUMNS, LONGEST_CELL = 200_000, 200, 32_767  # The last is Excel's.
_TOTALS = lexicon.words(lexicon.load("foreign")["totals"])
_TOTAL = re.compile(rf"^{_TOTALS}|{_TOTALS}:?$|\btotal$", re.IGNORECASE)
_MAYBE_TOTAL = re.compile(lexicon.words(lexicon.load("foreign")["maybe_totals"]) + "(?: бойынша)?:?", re.IGNORECASE)
_NOT_GIVEN = ("n/a", "na", "null", "none", "nan")


@dataclass(frozen=True)
class Sheet:
    """Raises InputError for a table that is ragged or too large. `likely` settles a doubt about its language."""

    table: Table
    likely: Language | None = None

    def __post_init__(self) -> None:
        columns, rows = self.table.columns, self.table.rows
        if len(rows) * len(columns) > MOST_CELLS or len(columns) > MOST_COLUMNS:
            raise InputError(f"the table is over the limit of {MOST_CELLS:,} cells or {MOST_COLUMNS} columns")
        for number, row in enumerate(rows, 1):
            if len(row) != len(columns):
                raise InputError(
                    f"the table is ragged: row {number} has {len(row)} cells, and the header {len(columns)}"
                )
        if any(len(text) > LONGEST_CELL for text in chain([self.table.title or ""], columns, *rows)):
            raise InputError(f"a cell or the title is over the limit of {LONGEST_CELL:,} characters")

    @cached_property
    def language(self) -> Language:
        table = self.table
        headings = [table.title or "", *table.columns] * 3  # The rows may be full of foreign names.
        return language_of(" ".join(chain(headings, *islice(table.rows, 12))), self.likely)

    @cached_property
    def quantities(self) -> dict[Place, Quantity]:
        title_unit, grouping = unit_named(self.table.title or "", self.language), self._grouping()
        columns = [column_under(header, self.language, grouping, title_unit) for header in self.table.columns]
        found = ((place, read_quantity(self[place], columns[place[1]])) for place in self)
        return {place: quantity for place, quantity in found if quantity}

    @cached_property
    def totals(self) -> frozenset[int]:
        """The rows that sum others up."""
        names = [next((text.strip() for text in row[:2] if any(map(str.isalpha, text))), "") for row in self.table.rows]
        sure = {at for at, name in enumerate(names) if _TOTAL.search(name) or _MAYBE_TOTAL.fullmatch(name)}
        sums: dict[int, Decimal] = defaultdict(Decimal)
        for (row, column), quantity in self.quantities.items():
            sums[column] += 0 if row in sure else quantity.size
        halves = {row for (row, column), each in self.quantities.items() if 2 * each.size == sums[column] != 0}
        found = sure | {row for row in halves if _MAYBE_TOTAL.search(names[row])}
        return frozenset(found if len(found) < len(names) - 1 else ())

    def _grouping(self) -> str:
        """The mark that is not the decimal one, where some figure shows which that is."""
        text = "\n".join(chain(*islice(self.table.rows, 1000)))
        point, comma = (bool(re.search(rf"(?m)^\W?\d+[{mark}]\d\d?(?![\d.,])", text)) for mark in ".,")
        return "," if (point or self.language == "en") and not comma else "." if comma and not point else ""

    def __getitem__(self, place: Place) -> str:
        return self.table.rows[place[0]][place[1]]

    def __iter__(self) -> Iterator[Place]:
        """The cells that are not empty."""
        rows = enumerate(self.table.rows)
        return ((row, column) for row, cells in rows for column, text in enumerate(cells) if is_filled(text))


def is_filled(cell: str) -> bool:
    return any(map(str.isalnum, cell)) and cell.strip().lower() not in _NOT_GIVEN
