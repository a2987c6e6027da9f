"""From an article's facts to the tables of both regimes."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from keste.extraction.document import Document, Sentence
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.types.fact import Fact
from keste.types.table import REGIMES, Table

Themes = list[list[Fact]]


def group_facts(finder: ThemeFinder, documents: Sequence[Document], facts: Sequence[Sequence[Fact]]) -> list[Themes]:
    """Each document's facts by theme. Only the sentences that hold them are embedded."""
    holding: list[dict[Sentence, list[Fact]]] = [defaultdict(list) for _ in documents]
    for sentences, document, own in zip(holding, documents, facts, strict=True):
        for fact in own:
            sentences[document.sentence_of(fact.place)].append(fact)
    return [
        [[fact for sentence in theme for fact in sentences[sentence]] for theme in themes]
        for sentences, themes in zip(holding, finder.find_themes(list(map(list, holding))), strict=True)
    ]


def lay_out(document: Document, themes: Themes, regimes: Collection[str] = REGIMES) -> tuple[Table, ...]:
    cells = [[fact_cells(document, fact) for fact in theme] for theme in themes if theme]
    in_order = sorted((each for theme in cells for each in theme), key=lambda each: each.fact.place.start)
    static = [static_table(in_order)] if cells and "static" in regimes else []
    return (*static, *(table for theme in cells if "dynamic" in regimes for table in dynamic_tables(theme)))
