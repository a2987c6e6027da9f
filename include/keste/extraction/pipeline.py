"""From articles to verified facts and tables, by either engine."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from keste.caching import Cache
from keste.extraction.ablations import Ablation
from keste.extraction.document import Document
from keste.extraction.extractive import ExtractiveEngine
from keste.extraction.recipe import Recipe
from keste.extraction.themes import ThemeFinder
from keste.types.article import Article
from keste.types.table import Extraction

if TYPE_CHECKING:
    from keste.extraction.generative.engine import GenerativeEngine

# Enough text for a model to find inputs of equal length, and little enough to keep memory flat.
_BATCH_CHARACTERS = 40_000


class Pipeline:
    """Each model is loaded when an article first needs it, and then kept. `cache` keeps a language model's answers."""

    def __init__(self, recipe: Recipe, cache: Cache | None = None) -> None:
        self.recipe, self.themes = recipe, ThemeFinder()
        self.engine: ExtractiveEngine | GenerativeEngine
        if recipe.generation:
            from keste.extraction.generative import engine

            self.engine = engine.GenerativeEngine(recipe.generation, self.themes, cache)
        else:
            self.engine = ExtractiveEngine(recipe.weights, self.themes)

    def extract(self, articles: Iterable[Article]) -> Iterator[Extraction]:
        """One extraction an article, in order."""
        for batch in _batches(articles):
            documents = [Document(article, self.recipe.ablation) for article in batch]
            yield from self.engine.extract(documents, self.recipe.regimes, self.recipe.ablation)

    def ablated(self, ablation: Ablation) -> "Pipeline":
        """The same pipeline less one part. It shares the loaded models."""
        other = copy(self)
        other.recipe = replace(self.recipe, ablation=ablation)
        return other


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
