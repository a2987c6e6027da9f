"""The cells of a column that code can pick by itself: all of them, or those beyond an amount that is asked about."""

import operator
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal, get_args

from keste.extraction.tables.quantities import column_alone, read_quantity
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import language_of
from keste.types.table import Place

Selection = Literal["whole", "above", "at least", "below", "at most"]
SELECTIONS: tuple[Selection, ...] = get_args(Selection)

_TESTS = {"above": operator.gt, "at least": operator.ge, "below": operator.lt, "at most": operator.le}
_AMOUNT = re.compile(r"\d{1,2}:\d\d|(?:\d+(?:[ .,]\d+)*|\bмиллион|\bмиллиард|\b[mb]illion)(?:[- ]?[^\W\d]+)?")
_YEAR = re.compile(r"(?:19|20)\d\d\b")


def select(sheet: Sheet, line: Sequence[Place], selection: Selection, question: str) -> list[Place]:
    """A row of totals is never among them."""
    cells = [cell for cell in line if cell[0] not in sheet.totals]
    if selection == "whole":
        return cells
    figures, amount = sheet.quantities, named_amount(question)
    if amount is None:
        return []
    return [cell for cell in cells if cell in figures and _TESTS[selection](figures[cell].number, amount)]


@lru_cache(maxsize=1000)
def named_amount(question: str) -> Decimal | None:
    """The last one, with its scale. A year counts only where there is no other."""
    language, latest_first = language_of(question), reversed(_AMOUNT.findall(question))
    for text in sorted(latest_first, key=lambda text: bool(_YEAR.match(text))):
        written = text if text[0].isdigit() else f"1 {text}"
        readings = (written, re.sub(r"[- ]?[^\W\d]+$", "", written))
        if found := next(filter(None, (read_quantity(each, column_alone(language)) for each in readings)), None):
            return found.number
    return None
