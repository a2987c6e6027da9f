"""From an article's facts to the tables of both regimes."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from keste.batching import batched
from keste.extraction.document import Document, Sentence
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.types.fact import Fact
from keste.types.table import REGIMES, Table

Themes = list[list[Fact]]

_MOST_SENTENCES = 30
_MOST_FACTS = 150  # laid out together, since every pair of them is scored


def group_facts(finder: ThemeFinder, documents: Sequence[Document], facts: Sequence[Sequence[Fact]]) -> list[Themes]:
    """Each document's facts by theme. The paper's clusters divide only an article with many sentences of figures."""
    return [_themes(finder, *pair) for pair in zip(documents, facts, strict=True)]


def _themes(finder: ThemeFinder, document: Document, facts: Sequence[Fact]) -> Themes:
    held: dict[Sentence, list[Fact]] = defaultdict(list)
    for fact in facts:
        held[document.sentence_of(fact.place)].append(fact)
    themes = finder.find_themes([list(held)])[0] if len(held) > _MOST_SENTENCES else [list(held)]
    return [[fact for sentence in theme for fact in held[sentence]] for theme in themes if theme]


def lay_out(document: Document, themes: Themes, regimes: Collection[str] = REGIMES) -> tuple[Table, ...]:
    cells = [[fact_cells(document, fact) for fact in theme] for theme in themes if theme]
    in_order = sorted((each for theme in cells for each in theme), key=lambda each: each.fact.place.start)
    static = [static_table(in_order)] if cells and "static" in regimes else []
    parts = (part for theme in cells if "dynamic" in regimes for part in batched(theme, _MOST_FACTS))
    return (*static, *(table for part in parts for table in dynamic_tables(document, part)))
