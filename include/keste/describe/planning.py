"""Choose what is worth saying: changes, extremes, a total, a headline figure, or the cells that a user has marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from keste.describe.outline import HEADER, SECTION, Outline
from keste.describe.wording import cue
from keste.extraction.verification.claims import without_marks
from keste.kazakh.lists import CURRENCIES
from keste.types.table import Place

_MOST_IN_A_ROW = 3


@dataclass(frozen=True)
class Point:
    """A change runs from its first cell to its second, and a range from the lowest to the highest. `way` names them."""

    kind: Literal["value", "range", "change"]
    cells: tuple[Place, ...]
    way: int = HEADER


def plan(outline: Outline, marked: Collection[Place] = ()) -> Iterator[Point]:
    """The best first. Later ones may repeat the cells of earlier ones."""
    cells = [cell for cell in outline.figures if not marked or cell in marked]
    changes = sorted(_changes(outline, cells), key=lambda point: -_prominence(outline, point))
    rows = defaultdict(list)
    for cell in cells:
        rows[cell[0]].append(cell)
    totals = [Point("value", tuple(own[:_MOST_IN_A_ROW])) for row, own in rows.items() if row in outline.sheet.totals]
    yield from changes or ([] if marked else _ranges(outline, cells))
    yield from totals
    yield from _short_lists(outline, cells) if all(len(own) == 1 for own in rows.values()) else ()
    for own in sorted(rows.values(), key=lambda own: -_weight(outline, own)):
        yield from (Point("value", tuple(own[at : at + _MOST_IN_A_ROW])) for at in range(0, len(own), _MOST_IN_A_ROW))
    yield from (Point("value", (cell,)) for cell in cells)


def _short_lists(outline: Outline, cells: Sequence[Place]) -> Iterator[Point]:
    """The first few rows of a table with one column of names and one of figures."""
    if len(outline.naming_columns) == 1 == len({column for _, column in cells}) and not any(outline.sections):
        parts = [cell for cell in cells if cell[0] not in outline.sheet.totals][:_MOST_IN_A_ROW]
        if len(parts) > 1:
            yield Point("value", tuple(parts), outline.naming_columns[0])


def _series(outline: Outline, cells: Sequence[Place], way: int, *, is_strict: bool = False) -> list[list[Place]]:
    """Figures of one measure and one status that differ in that label and, if it `is_strict`, in no other."""
    series = defaultdict(list)
    for cell in cells:
        labels, figure, text = outline.labels(cell), outline.figures[cell], outline.sheet[cell]
        if way in labels and (way == HEADER or cell[0] not in outline.sheet.totals):
            others = cell[0] if way == HEADER else (cell[1], labels.get(SECTION))
            rest = tuple(text for at, text in labels.items() if at != way) if is_strict else ()
            series[others, rest, figure.measure, text[len(without_marks(text)) :], _noun(text)].append(cell)
    return [own for own in series.values() if len(own) > 1]


def _changes(outline: Outline, cells: Sequence[Place]) -> Iterator[Point]:
    exact = [cell for cell in cells if outline.figures[cell].is_exact and outline.figures[cell].unit != "rank"]
    for way in (HEADER, *outline.naming_columns):
        for series in _series(outline, exact, way, is_strict=True):
            moments = {
                cell: moment for cell in series if (moment := outline.moment(outline.labels(cell)[way])) is not None
            }
            if len(set(moments.values())) == len(moments) > 1 and _is_one_thing(outline, list(moments), way):
                first, *_, last = sorted(moments, key=moments.__getitem__)
                if outline.figures[first].size != outline.figures[last].size:
                    yield Point("change", (first, last), way)


def _is_one_thing(outline: Outline, cells: Sequence[Place], way: int) -> bool:
    """`Экспорт, 2023` and `Импорт, 2024` are no change, and nor is a plan. A survey's initials may differ."""
    language, rests = outline.sheet.language, set()
    for cell in cells:
        label = outline.labels(cell)[way]
        for name in ("earlier", "later", "plain", "timing"):
            label = cue(language, name).sub("", label)
        rests.add(frozenset(word.lower() for word in re.findall(r"[^\W\d]{2,}", label) if not word.isupper()))
    return len(rests) == 1


def _ranges(outline: Outline, cells: Sequence[Place]) -> Iterator[Point]:
    header = outline.sheet.table.columns
    telling = (at for at in outline.naming_columns if len({row[at] for row in outline.sheet.table.rows}) > 1)
    way = next(telling, None)
    if way is None or cue(outline.sheet.language, "unlike").fullmatch(header[way].strip()):
        return
    sheet = outline.sheet
    unread = Counter(cell[1] for cell in sheet if cell not in outline.figures and any(map(str.isdigit, sheet[cell])))
    for series in sorted(_series(outline, cells, way), key=lambda series: -len(series)):
        low, *_, high = sorted(series, key=lambda cell: outline.figures[cell].size)
        is_whole = len(outline.rivals(low)) == len(series) and not unread[low[1]]
        is_whole &= all(outline.figures[c].high is None and outline.figures[c].unit != "rank" for c in series)
        if is_whole and len(series) > 2 and outline.figures[low].size < outline.figures[high].size:
            yield Point("range", (low, high), way)


def _noun(cell: str) -> str:
    """Pupils are not ranked against schools."""
    last = without_marks(cell).split()[-1]
    return last[:4].lower() if last.isalpha() and last not in ("мың", "млн", "млрд", "астам", "жуық", "артық") else ""


def _prominence(outline: Outline, point: Point) -> float:
    start, end = (float(outline.figures[cell].size) for cell in point.cells)
    return (point.cells[0][0] in outline.sheet.totals) + abs(end - start) / (abs(start) + abs(end))


def _weight(outline: Outline, row: Sequence[Place]) -> float:
    """News puts what matters first, and the largest sum of money is nearly always part of it."""
    sums = [figure.number for cell in row if (figure := outline.figures[cell]).unit in CURRENCIES]
    return -row[0][0] + (max(sums).adjusted() / 2 if sums else 0)
