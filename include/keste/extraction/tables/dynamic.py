"""Dynamic tables: the facts of one theme, under columns chosen from those facts.

A measure that the article gives for several places or periods becomes a column of a comparison table. The other
facts are listed by subject, with a column for each sort of figure.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from keste.extraction.schema import AND_OTHERS, DYNAMIC_COLUMNS, MEASURE_NAMES
from keste.extraction.tables.cells import Cell, FactCells, assemble
from keste.kazakh.terms import PLAIN_VERBS, keys
from keste.types.table import Table

_Key = TypeVar("_Key", bound=Hashable)
_MOST_MEASURES = 6
_MOST_WORDS_IN_CELL = 3
_TITLE_SUBJECTS = 2


def dynamic_tables(theme: Sequence[FactCells]) -> list[Table]:
    """Every fact of the theme stands in exactly one cell of one table."""
    series = [facts for facts in _grouped(theme, _measure).values() if _is_series(facts)]
    compared = {id(cells) for facts in series for cells in facts}
    tables = [_comparison(columns) for columns in _sharing_rows(series)]
    if rest := [cells for cells in theme if id(cells) not in compared]:
        tables.append(_listing(rest))
    return sorted(tables, key=lambda table: min(source for row in table.sources for cell in row for source in cell))


def _grouped(facts: Iterable[FactCells], key: Callable[[FactCells], _Key]) -> dict[_Key, list[FactCells]]:
    groups = defaultdict(list)
    for cells in facts:
        groups[key(cells)].append(cells)
    return groups


def _sort_of_figure(cells: FactCells) -> str:
    unit = cells.fact.value.unit if cells.fact.value else "other"
    return MEASURE_NAMES[{"level": unit, "former": "former"}.get(cells.role, "change")]


def _measure(cells: FactCells) -> Hashable:
    return keys(cells.subject.text), keys(cells.event.text), _sort_of_figure(cells)


def _setting(cells: FactCells) -> tuple[str, str]:
    return cells.scope.text, cells.period.text


def _is_series(facts: list[FactCells]) -> bool:
    return len(facts) == len(set(map(_setting, facts))) > 1


def _sharing_rows(series: list[list[FactCells]]) -> list[list[list[FactCells]]]:
    """Put series in one table where at least half of the rows of each are there already."""
    tables: list[list[list[FactCells]]] = []
    for facts in series:
        for columns in tables:
            rows = {_setting(cells) for column in columns for cells in column}
            if len(columns) < _MOST_MEASURES and 2 * sum(_setting(cells) in rows for cells in facts) > len(facts):
                columns.append(facts)
                break
        else:
            tables.append([facts])
    return tables


def _comparison(columns: list[list[FactCells]]) -> Table:
    headers = [column[0].clause.text for column in columns]
    headers = [
        f"{header}, {_sort_of_figure(column[0]).lower()}" if headers.count(header) > 1 else header
        for header, column in zip(headers, columns, strict=True)
    ]
    header_of = {id(cells): header for header, column in zip(headers, columns, strict=True) for cells in column}
    facts = sorted((cells for column in columns for cells in column), key=lambda cells: cells.value.sources)
    rows = []
    for row in _grouped(facts, _setting).values():
        # The header's words have no cell of their own, so each figure also points at those that it rests on.
        figures = {header_of[id(c)]: replace(c.value, sources=c.value.sources + c.clause.sources) for c in row}
        rows.append(_fields(row[0], "scope", "period") | figures)
    return _table(facts, [DYNAMIC_COLUMNS["scope"], DYNAMIC_COLUMNS["period"], *headers], rows)


def _listing(facts: list[FactCells]) -> Table:
    rows: list[dict[str, Cell]] = []
    first = facts[0]
    for cells in facts:
        sort = _sort_of_figure(cells)
        if rows and sort not in rows[-1] and _is_same_row(first, cells):
            if cells.event and cells.role == "level" and (first.role != "level" or not first.event):
                rows[-1] |= _fields(cells, "event")
            rows[-1][sort] = cells.named_value if _has_own_subject(first, cells) else cells.value
        else:
            first = cells
            rows.append(_fields(cells, "subject", "event", "period", "scope") | {sort: cells.value})
    subject, *context = DYNAMIC_COLUMNS.values()
    return _table(facts, [subject, *dict.fromkeys(map(_sort_of_figure, facts)), *context], rows)


def _is_same_row(first: FactCells, other: FactCells) -> bool:
    """Figures that are said of one thing: a count and its share or cost, or a level and its change.

    One of the same sentence may bring a short subject of its own. The mark beside a change says all that its verb does.
    """
    is_plain = not other.event or keys(other.event.text) <= PLAIN_VERBS | keys(first.event.text)
    events_fit = is_plain or not first.event or (first.role, other.role) != ("level", "level")
    if not events_fit or first.scope.text != other.scope.text or first.period.text != other.period.text:
        return False
    is_short = len(keys(other.subject.text)) <= _MOST_WORDS_IN_CELL or not _has_own_subject(first, other)
    return keys(first.subject.text) == keys(other.subject.text) or (first.sentence == other.sentence and is_short)


def _has_own_subject(first: FactCells, other: FactCells) -> bool:
    return not keys(other.subject.text) <= keys(first.subject.text)


def _fields(cells: FactCells, *names: str) -> dict[str, Cell]:
    return {DYNAMIC_COLUMNS[name]: getattr(cells, name) for name in names}


def _table(facts: list[FactCells], headers: list[str], rows: list[dict[str, Cell]]) -> Table:
    filled = [header for header in headers if any(row.get(header) for row in rows)]
    return assemble("dynamic", _title(facts), filled, [[row.get(header, Cell()) for header in filled] for row in rows])


def _title(facts: list[FactCells]) -> str:
    """The commonest subjects, after the scope if all rows share one."""
    alike = sorted(_grouped(facts, lambda cells: keys(cells.subject.text)).values(), key=len, reverse=True)
    topic = "; ".join(group[0].subject.text for group in alike[:_TITLE_SUBJECTS])
    topic += f" {AND_OTHERS}" if len(alike) > _TITLE_SUBJECTS else ""
    scopes = {cells.scope.text for cells in facts}
    return f"{facts[0].scope.text}: {topic}" if len(scopes) == 1 and facts[0].scope else topic
