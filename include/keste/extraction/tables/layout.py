"""From an article's facts to the tables of both regimes."""

from collections.abc import Collection, Sequence

from keste.extraction.chunks import MOST_SENTENCES
from keste.extraction.document import Document, Sentence
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.types.fact import Fact
from keste.types.table import REGIMES, Table

Themes = list[list[Fact]]
_Run = dict[Sentence, list[Fact]]

_LONGEST_GAP = 4  # sentences


def group_facts(finder: ThemeFinder, documents: Sequence[Document], facts: Sequence[Sequence[Fact]]) -> list[Themes]:
    """Each document's facts by theme. A stretch of text with no figure parts two themes.

    That agrees with reference tables better than the paper's clusters do, which divide only the long themes.
    """
    return [
        [theme for run in _runs(*pair) for theme in _divided(finder, run)]
        for pair in zip(documents, facts, strict=True)
    ]


def _runs(document: Document, facts: Sequence[Fact]) -> list[_Run]:
    runs: list[_Run] = []
    last = -_LONGEST_GAP - 1
    for fact in facts:
        sentence = document.sentence_of(fact.place)
        if sentence.index - last > _LONGEST_GAP:
            runs.append({})
        runs[-1].setdefault(sentence, []).append(fact)
        last = sentence.index
    return runs


def _divided(finder: ThemeFinder, run: _Run) -> Themes:
    themes = finder.find_themes([list(run)])[0] if len(run) > MOST_SENTENCES else [list(run)]
    return [[fact for sentence in theme for fact in run[sentence]] for theme in themes]


def lay_out(document: Document, themes: Themes, regimes: Collection[str] = REGIMES) -> tuple[Table, ...]:
    cells = [[fact_cells(document, fact) for fact in theme] for theme in themes if theme]
    in_order = sorted((each for theme in cells for each in theme), key=lambda each: each.fact.place.start)
    static = [static_table(in_order)] if cells and "static" in regimes else []
    return (*static, *(table for theme in cells if "dynamic" in regimes for table in dynamic_tables(theme)))
