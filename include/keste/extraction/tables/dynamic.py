"""Dynamic tables: the facts of one theme, under columns chosen from those facts.

Each thing that is said of a figure goes as high as it holds: in the title, a header, the row, or its own cell.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from keste.extraction.document import Document
from keste.extraction.schema import AND_OTHERS, DYNAMIC_COLUMNS, OTHER_FIGURES
from keste.extraction.tables.affinity import affinities
from keste.extraction.tables.cells import Cell, FactCells, assemble, quoting, value_cell
from keste.extraction.tables.grid import Grid, find_grids
from keste.extraction.tables.headings import header, row_name, telling_event
from keste.extraction.tables.wording import subject_text
from keste.kazakh.forms import stem
from keste.kazakh.places import place_name
from keste.kazakh.terms import exact_keys
from keste.types.fact import Span
from keste.types.table import Table

_SETTINGS = ("scope", "period")


def dynamic_tables(document: Document, theme: Sequence[FactCells]) -> list[Table]:
    """Every fact of the theme stands in exactly one cell of one table. Those that fit no other share the last."""
    grids = find_grids(*affinities(theme))
    lone = [grid.rows[0][0] for grid in grids if len(grid.rows) == len(grid.columns) == 1]
    tables = [_Draft(document, theme, grid).table() for grid in grids if grid.rows[0][0] not in lone]
    if lone:
        by_sort = defaultdict(list)
        for at in lone:
            by_sort[theme[at].sort].append(at)
        rest = _Draft(document, theme, Grid([[at] for at in lone], list(by_sort.values())), is_list=True)
        tables.append(rest.table(OTHER_FIGURES if tables and len(lone) > 1 else None))
    return tables


@dataclass(frozen=True)
class _Heading:
    """A header or a row's name, and what it says of all its facts."""

    cell: Cell
    words: frozenset[str] = frozenset()
    event: frozenset[str] = frozenset()


class _Draft:
    def __init__(self, document: Document, theme: Sequence[FactCells], grid: Grid, *, is_list: bool = False) -> None:
        self._document, self._is_list = document, is_list
        self._rows = [[theme[at] for at in row] for row in grid.rows]
        self._columns = [[theme[at] for at in column] for column in grid.columns]
        self._facts = [cells for row in self._rows for cells in row]
        self._column_of = {id(cells): at for at, column in enumerate(self._columns) for cells in column}
        self._places = {name: self._place_of(name) for name in _SETTINGS}

    def table(self, topic: str | None = None) -> Table:
        shared = [
            self._header(column, _Heading(Cell())) if self._is_series(column) else None for column in self._columns
        ]
        names = [self._row_name(row, shared[self._column_of[id(row[0])]]) for row in self._rows]
        name_of = {id(cells): name for row, name in zip(self._rows, names, strict=True) for cells in row}
        headers = [own or self._header(c, name_of[id(c[0])]) for c, own in zip(self._columns, shared, strict=True)]
        settings = [name for name in _SETTINGS if self._places[name] == "row"]
        labels = {DYNAMIC_COLUMNS["subject"]: [name.cell for name in names]}
        labels |= {self._setting_header(s): [_first(row, s) for row in self._rows] for s in settings}
        columns = {title: cells for title, cells in labels.items() if any(cells)}
        for at, row in enumerate(self._rows):
            for cells in row:
                above = headers[self._column_of[id(cells)]]
                titles = (f"{above.cell.text} ({n})" if n > 1 else above.cell.text for n in count(1))
                free = next(title for title in titles if title not in columns or not columns[title][at])
                columns.setdefault(free, [Cell()] * len(names))[at] = self._figure(cells, row, names[at], above)
        rows = list(zip(*columns.values(), strict=True))
        return assemble("dynamic", self._title(topic or self._topic(headers)), columns, rows)

    def _is_series(self, column: list[FactCells]) -> bool:
        return len(column) > 1 or self._is_list

    def _place_of(self, name: str) -> str:
        def is_even(groups: list[list[FactCells]]) -> bool:
            return all(len({cell.text for cells in group if (cell := getattr(cells, name))}) <= 1 for group in groups)

        is_only_label = name == "scope" and len(self._rows) == 1
        if len({getattr(cells, name).text for cells in self._facts}) == 1 and not is_only_label:
            return "title"
        return "header" if is_even(self._columns) and not is_even(self._rows) else "row"

    def _header(self, column: list[FactCells], row: _Heading) -> _Heading:
        first, *others = column
        pieces, event = self._unsaid(first, row.words), telling_event(first)
        if self._is_series(column):
            common = frozenset[str].intersection(*(self._words(cells.fact.subject) for cells in column))
            pieces = [piece for piece in pieces if others and self._words([piece]) <= common]
            event = event if others and all(telling_event(cells) == event for cells in others) else frozenset()
        event, named = event - row.event, pieces or self._common_noun(column)
        text = header(self._document, first, named, with_event=bool(event))
        settings = (_first(column, name) for name in _SETTINGS if self._places[name] == "header")
        text = ", ".join([text, *(cell.text for cell in settings if cell)])
        return _Heading(quoting(text), self._words(pieces), event)

    def _common_noun(self, column: list[FactCells]) -> list[Span]:
        """The word that all the subjects end in."""
        ends = [cells.fact.subject[-1] for cells in column]
        if len(column) == 1 or len({stem(piece.text.split()[-1]) for piece in ends}) > 1:
            return []
        word = ends[0].text.split()[-1]
        return [Span(word, ends[0].end - len(word), ends[0].end)]

    def _row_name(self, row: list[FactCells], above: _Heading | None) -> _Heading:
        """Under a header that is its own, the first figure leaves the row only what the others say too."""
        lead = next((cells for cells in row if self._is_series(self._columns[self._column_of[id(cells)]])), row[0])
        if self._is_series(column := self._columns[self._column_of[id(lead)]]):
            above = above if lead is row[0] and above else self._header(column, _Heading(Cell()))
            pieces, event = self._unsaid(lead, above.words), telling_event(lead) - above.event
            if not pieces and (event or not self._is_told_apart(lead, column)):
                pieces = list(lead.fact.subject)
        else:
            others = frozenset[str]().union(*(self._words(cells.fact.subject) for cells in row[1:]))
            pieces, event = [p for p in lead.fact.subject if self._words([p]) <= others], frozenset()
        text = row_name(self._document, lead, pieces, with_event=bool(event)) if pieces else None
        return _Heading(quoting(text, *pieces, lead.fact.event if event else None), self._words(pieces), event)

    def _is_told_apart(self, lead: FactCells, column: list[FactCells]) -> bool:
        return any(getattr(lead, name) and self._places[name] == "row" for name in _SETTINGS) and len(column) > 1

    def _figure(self, cells: FactCells, row: list[FactCells], name: _Heading, above: _Heading) -> Cell:
        """A title or header has no cell of its own, so the figure also points at all that it rests on."""
        pieces = self._unsaid(cells, name.words | above.words)
        words = [subject_text(self._document, cells.fact, pieces)]
        if not telling_event(cells) <= name.event | above.event:
            words.append(cells.event.text)
        for setting in (name for name in _SETTINGS if self._places[name] == "row"):
            words += [own.text] if (own := getattr(cells, setting)) and own.text != _first(row, setting).text else []
        cell = value_cell(self._document, cells.fact, ", ".join(filter(None, words))) if any(words) else cells.value
        return replace(cell, sources=tuple((span.start, span.end) for span in cells.fact.spans()))

    def _setting_header(self, name: str) -> str:
        is_placed = name == "scope" and all(place_name(cells.scope.text) for cells in self._facts if cells.scope)
        return DYNAMIC_COLUMNS["place" if is_placed else name]

    def _topic(self, headers: list[_Heading]) -> str:
        if len(self._rows) > 1 and (own := next((heading for heading in headers if heading.words), None)):
            return own.cell.text
        (subject, times), *others = Counter(cells.subject.text for cells in self._facts).most_common()
        return f"{subject} {AND_OTHERS}" if others and 2 * times <= len(self._facts) else subject

    def _title(self, topic: str) -> str:
        scope, period = (_first(self._facts, name) if self._places[name] == "title" else Cell() for name in _SETTINGS)
        title = f"{scope.text}: {topic}" if scope else topic
        return f"{title}, {period.text}" if period else title

    def _unsaid(self, cells: FactCells, said: frozenset[str]) -> list[Span]:
        """The pieces of the subject that are at least half new."""
        words = {piece: self._words([piece]) for piece in cells.fact.subject}
        return [piece for piece, own in words.items() if 2 * len(own - said) >= len(own)]

    def _words(self, pieces: Iterable[Span]) -> frozenset[str]:
        return frozenset[str]().union(*(exact_keys(self._document.cleaned(piece)) for piece in pieces))


def _first(facts: Sequence[FactCells], name: str) -> Cell:
    return next((cell for cells in facts if (cell := getattr(cells, name))), Cell())
