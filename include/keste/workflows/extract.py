"""Extract from articles that come with no store."""

from collections.abc import Iterable, Iterator
from itertools import tee

from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.pipeline import Pipeline
from keste.formats.extractions import Extracted
from keste.labeling.corrections import with_facts
from keste.types.article import Article, Refusal
from keste.types.table import Extraction


def extract_each(
    pipeline: Pipeline, items: Iterable[Article | Refusal], confidence: float | None = None
) -> Iterator[Extracted | Refusal]:
    """Results in the order of the input, with each refusal in its place."""
    if confidence and pipeline.recipe.generation:
        raise InputError("only the extractive engine gives its facts a confidence")
    ahead, behind = tee(items)
    extractions = pipeline.extract(item for item in ahead if isinstance(item, Article))
    for item in behind:
        yield Extracted(item, _surest(item, next(extractions), confidence)) if isinstance(item, Article) else item


def _surest(article: Article, extraction: Extraction, confidence: float | None) -> Extraction:
    if not confidence:
        return extraction
    return with_facts(Document(article), extraction, [f for f in extraction.facts if (f.confidence or 0) >= confidence])
