"""The stages in order: from articles to verified facts and tables."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from keste.extraction.ablations import Ablation
from keste.extraction.anchors import find_anchors
from keste.extraction.chunks import find_chunks
from keste.extraction.document import Document, Sentence
from keste.extraction.recipe import Recipe
from keste.extraction.repeats import without_repeats
from keste.extraction.tables.cells import FactCells, fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.extraction.verification.facts import verify_facts
from keste.types.article import Article
from keste.types.fact import Fact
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
            yield from self._extract([Document(article, self.recipe.ablation) for article in batch])

    def ablated(self, ablation: Ablation) -> "Pipeline":
        """The same pipeline less one part. It shares the loaded models."""
        other = copy(self)
        other.recipe = replace(self.recipe, ablation=ablation)
        return other

    @cached_property
    def _engine(self) -> "ExtractiveEngine":
        from keste.extraction.extractive import ExtractiveEngine

        return ExtractiveEngine(self.recipe.weights)

    def _extract(self, documents: list[Document]) -> Iterator[Extraction]:
        proposed = self._propose(documents)
        verified = [verify_facts(document, facts) for document, facts in zip(documents, proposed, strict=True)]
        cells = [
            [fact_cells(document, fact) for fact in without_repeats(document, facts)]
            for document, (facts, _) in zip(documents, verified, strict=True)
        ]
        tables = self._tables(documents, cells)
        for document, own_cells, own_tables, (facts, removed) in zip(documents, cells, tables, verified, strict=True):
            kept = dict.fromkeys(each.fact for each in own_cells)
            repeats = tuple(fact.value for fact in facts if fact.value and fact not in kept)
            yield Extraction(document.article.id, tuple(kept), tuple(own_tables), tuple(removed), repeats)

    def _propose(self, documents: list[Document]) -> list[list[Fact]]:
        if not any(document.figures for document in documents):
            return [[] for _ in documents]
        proposed = self._engine.find_facts(documents, use_names=self.recipe.ablation != "no_ner")
        if self.recipe.ablation == "literal_filters":
            return [self._filtered_literally(*pair) for pair in zip(documents, proposed, strict=True)]
        return proposed

    def _filtered_literally(self, document: Document, facts: list[Fact]) -> list[Fact]:
        chunks = find_chunks(self._themes.embed(document.sentences), literal=True) if facts else []
        anchors = find_anchors(document, self._engine.find_names(document), literal=True) if chunks else []
        kept = [sentence for sentence in anchors if any(sentence.index in chunk for chunk in chunks)]
        return [fact for fact in facts if fact.value and document.sentence_of(fact.value) in kept]

    def _tables(self, documents: list[Document], cells: list[list[FactCells]]) -> list[list[Table]]:
        tables = [[static_table(own)] if own and "static" in self.recipe.regimes else [] for own in cells]
        if "dynamic" in self.recipe.regimes:
            holding = [_by_sentence(document, own) for document, own in zip(documents, cells, strict=True)]
            texts = [list(sentences) for sentences in holding]
            is_clustered = self.recipe.ablation != "no_clustering"
            all_themes = self._themes.find_themes(texts) if is_clustered else [[text] for text in texts]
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
