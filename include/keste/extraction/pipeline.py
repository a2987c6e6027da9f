"""The stages in order: from articles to verified facts and tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from keste.extraction.document import Document, Sentence
from keste.extraction.recipe import Recipe
from keste.extraction.repeats import without_repeats
from keste.extraction.tables.cells import FactCells, fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.extraction.verification.facts import verify_facts
from keste.types.article import Article
from keste.types.table import Extraction, Table

if TYPE_CHECKING:
    from keste.extraction.extractive import ExtractiveEngine

# Enough text for the encoder to find windows of equal length, and little enough to keep memory flat.
_BATCH_CHARACTERS = 40_000


class Pipeline:
    """Each model is loaded when an article first needs it, and then kept."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self._themes = ThemeFinder()

    def extract(self, articles: Iterable[Article]) -> Iterator[Extraction]:
        """One extraction an article, in order."""
        for batch in _batches(articles):
            yield from self._extract([Document(article) for article in batch])

    @cached_property
    def _engine(self) -> "ExtractiveEngine":
        from keste.extraction.extractive import ExtractiveEngine

        return ExtractiveEngine(self.recipe.weights)

    def _extract(self, documents: list[Document]) -> Iterator[Extraction]:
        has_figures = any(document.figures for document in documents)
        proposed = self._engine.find_facts(documents) if has_figures else [[] for _ in documents]
        verified = [verify_facts(document, facts) for document, facts in zip(documents, proposed, strict=True)]
        cells = [
            [fact_cells(document, fact) for fact in without_repeats(document, facts)]
            for document, (facts, _) in zip(documents, verified, strict=True)
        ]
        tables = self._tables(documents, cells)
        for document, own_cells, own_tables, (_, removed) in zip(documents, cells, tables, verified, strict=True):
            yield Extraction(document.article.id, tuple(c.fact for c in own_cells), tuple(own_tables), tuple(removed))

    def _tables(self, documents: list[Document], cells: list[list[FactCells]]) -> list[list[Table]]:
        tables = [[static_table(own)] if own and "static" in self.recipe.regimes else [] for own in cells]
        if "dynamic" in self.recipe.regimes:
            holding = [_by_sentence(document, own) for document, own in zip(documents, cells, strict=True)]
            all_themes = self._themes.find_themes([list(sentences) for sentences in holding])
            for own_tables, sentences, themes in zip(tables, holding, all_themes, strict=True):
                for theme in themes:
                    own_tables += dynamic_tables([cells for sentence in theme for cells in sentences[sentence]])
        return tables


def _by_sentence(document: Document, facts: Sequence[FactCells]) -> dict[Sentence, list[FactCells]]:
    sentences: dict[Sentence, list[FactCells]] = {}
    for cells in facts:
        sentences.setdefault(document.sentence_of(cells.fact.value or cells.fact.subject[0]), []).append(cells)
    return sentences


def _batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    batch, characters = [], 0
    for article in articles:
        batch.append(article)
        characters += len(article.text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
