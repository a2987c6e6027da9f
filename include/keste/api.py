"""Keste for Python programs."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

from keste.corpus.screening import find_fault
from keste.errors import InputError
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Engine, Recipe
from keste.extraction.verification.tables import CellCheck
from keste.formats import articles as files
from keste.formats.markdown import table_lines
from keste.types.article import Article, Refusal
from keste.types.table import Extraction, Table
from keste.workflows.verify import verify_markdown

_pipeline = lru_cache(maxsize=2)(Pipeline)


def read_articles(*paths: str | Path) -> list[Article]:
    """The articles in JSON Lines, JSON, CSV, xlsx, text or HTML files. Raises `InputError` naming any bad one."""
    items = list(files.read_articles(paths))
    if refused := [str(item) for item in items if isinstance(item, Refusal)]:
        raise InputError("\n".join(refused))
    return [item for item in items if isinstance(item, Article)]


def extract(
    article: Article | str, *, regime: Literal["static", "dynamic", "both"] = "both", engine: Engine = "extractive"
) -> Extraction:
    """One article's facts and tables. The models load on the first call."""
    return extract_many([article], regime=regime, engine=engine)[0]


def extract_many(
    articles: Iterable[Article | str],
    *,
    regime: Literal["static", "dynamic", "both"] = "both",
    engine: Engine = "extractive",
) -> list[Extraction]:
    """Faster than one call an article. Raises `InputError`, before any work is done, if one cannot be used."""
    checked = [_checked(article) for article in ([articles] if isinstance(articles, str) else articles)]
    return list(_pipeline(Recipe.for_regime(regime, engine)).extract(checked))


def verify(article: Article | str, table: Table | str) -> list[CellCheck]:
    """Check each cell of a table, or of one in Markdown, against the article."""
    return verify_markdown(_checked(article), table if isinstance(table, str) else to_markdown(table))


def to_markdown(table: Table) -> str:
    return "\n".join(table_lines(table.columns, table.rows))


def _checked(given: Article | str) -> Article:
    article = Article(given) if isinstance(given, str) else given
    if fault := find_fault(article.text):
        raise InputError(str(Refusal(article.id, fault)))
    return article
