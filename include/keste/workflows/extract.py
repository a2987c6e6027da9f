"""Extract from articles that come with no store."""

from collections.abc import Iterable, Iterator
from itertools import tee

from keste.extraction.pipeline import Pipeline
from keste.formats.extractions import Extracted
from keste.types.article import Article, Refusal


def extract_each(pipeline: Pipeline, items: Iterable[Article | Refusal]) -> Iterator[Extracted | Refusal]:
    """Results in the order of the input, with each refusal in its place."""
    ahead, behind = tee(items)
    extractions = pipeline.extract(item for item in ahead if isinstance(item, Article))
    for item in behind:
        yield Extracted(item, next(extractions)) if isinstance(item, Article) else item
