"""What names each figure of a table: its row's labels, its section, and its header."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from keste.describe.wording import cue
from keste.extraction.tables.quantities import Quantity
from keste.extraction.tables.sheet import Sheet, is_filled
from keste.types.table import Place

SECTION, HEADER = -2, -1  # The other ways to name a figure are the numbers of the columns that hold labels.
YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d%]|[,.]\d)")
_PERCENT = re.compile(r"(?:^|[|(,:] ?)(?:per ?cent|процент|пайыз)", re.IGNORECASE)
_NUMBERING = re.compile(r"№|#|id|no\.?|р/с|п/п", re.IGNORECASE)


@dataclass(frozen=True)
class Outline:
    sheet: Sheet

    @cached_property
    def label_columns(self) -> list[int]:
        """Those with mostly words or times. So is the first of several, if it has bands or plain numbers."""
        sheet, width = self.sheet, len(self.sheet.table.columns)
        filled = Counter(column for _, column in sheet)
        amounts = Counter(column for (_, column), each in sheet.quantities.items() if not each.is_time)
        found = [
            column
            for column in range(width)
            if 2 * amounts[column] < filled[column]
            or not amounts[column]
            or _NUMBERING.fullmatch(sheet.table.columns[column])
        ]
        first = [each for (_, column), each in sheet.quantities.items() if column == 0]
        is_ordinal = not any(each.unit_word or each.number % 1 or each.scale > 1 for each in first)
        is_band = is_ordinal and not all(each.is_exact for each in first)
        is_named = is_band or (is_ordinal and not found)
        if 0 not in found and len(sheet.table.rows) > 1 and width > 1 and is_named:
            found.insert(0, 0)
        return found

    @cached_property
    def naming_columns(self) -> list[int]:
        """A row's number names it only where nothing else does."""
        named = [at for at in self.label_columns if not _NUMBERING.fullmatch(self.sheet.table.columns[at])]
        return named or self.label_columns

    @cached_property
    def figures(self) -> dict[Place, Quantity]:
        """In a table that has nothing else, those among its labels too."""
        amounts = {cell: each for cell, each in self.sheet.quantities.items() if not each.is_time}
        own = {cell: each for cell, each in amounts.items() if cell[1] not in self.label_columns}
        return own or {cell: each for cell, each in amounts.items() if cell[1] or len(self.sheet.table.columns) == 1}

    @cached_property
    def sections(self) -> list[str]:
        """Rows with nothing but a name head those below them, unless their figures may only be missing."""
        rows, found = self.sheet.table.rows, [""]
        heads = [len(row) > 1 and is_filled(row[0]) and not "".join(row[1:]).strip() for row in rows]
        names = [row[0] for row in rows]
        is_plain = len(set(names)) < len(names) or all(name.isupper() for name in compress(names, heads))
        has_sections = sum(heads) > 1 and (is_plain or (heads[0] and len(self.sheet.table.columns) > 2))
        for name, is_head in zip(names, heads, strict=True):
            found.append(name if is_head and has_sections else found[-1])
        return found[1:]

    @cached_property
    def percent_sign(self) -> str | None:
        """What follows a bare figure where the title speaks of percentages. With none over 1, they are shares."""
        if not _PERCENT.search(self.sheet.table.title or ""):
            return None
        largest = max((each.number for each in self.figures.values()), default=0)
        return "%" if 1 < largest <= 100 else ""

    def labels(self, cell: Place) -> dict[int, str]:
        row, column = cell
        texts = {SECTION: self.sections[row], HEADER: self.sheet.table.columns[column]}
        texts |= {at: self.sheet[row, at] for at in self.naming_columns if at != column}
        return {way: text.strip() for way, text in texts.items() if is_filled(text)}

    def rivals(self, cell: Place) -> list[Place]:
        """The figures that a cell must beat to be called the highest of its column."""
        return self._columns.get(self._kind(cell), [])

    @cached_property
    def _columns(self) -> dict[tuple[int, str, str], list[Place]]:
        found = defaultdict(list)
        for cell in self.figures:
            if cell[0] not in self.sheet.totals:
                found[self._kind(cell)].append(cell)
        return found

    def _kind(self, cell: Place) -> tuple[int, str, str]:
        return cell[1], self.figures[cell].measure, self.sections[cell[0]]

    def moment(self, label: str) -> int | None:
        """A number that puts labels in the order of time."""
        if years := YEAR.findall(label):
            return int(years[0])
        ranks = (rank for rank, name in enumerate(("earlier", "later")) if cue(self.sheet.language, name).match(label))
        return next(ranks, None)
