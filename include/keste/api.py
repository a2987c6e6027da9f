"""Keste for Python programs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from keste.corpus.screening import find_fault
from keste.errors import InputError
from keste.extraction.recipe import Engine
from keste.extraction.tables.markdown import table_lines
from keste.extraction.verification.tables import CellCheck
from keste.formats import articles as files
from keste.types.article import Article, Refusal
from keste.types.table import Extraction, Table
from keste.workflows.serving import serving_pipeline
from keste.workflows.verify import verify_markdown

_Regimes = Literal["static", "dynamic", "both"] | None


def read_articles(*paths: str | Path, any_language: bool = False) -> list[Article]:
    """The articles in JSON Lines, JSON, CSV, xlsx, text or HTML files. Raises `InputError` naming any bad one."""
    items = list(files.read_articles(paths, any_language=any_language))
    if refused := [str(item) for item in items if isinstance(item, Refusal)]:
        raise InputError("\n".join(refused))
    return [item for item in items if isinstance(item, Article)]


def extract(
    article: Article | str, *, regime: _Regimes = None, engine: Engine | None = None, schema: str | Path | None = None
) -> Extraction:
    """One article's facts and tables, by the serving models. They load on the first call."""
    return extract_many([article], regime=regime, engine=engine, schema=schema)[0]


def extract_many(
    articles: Iterable[Article | str],
    *,
    regime: _Regimes = None,
    engine: Engine | None = None,
    schema: str | Path | None = None,
) -> list[Extraction]:
    """Faster than one call an article. Raises `InputError`, before any work is done, if one cannot be used."""
    pipeline, given = serving_pipeline(engine, schema, regime), [articles] if isinstance(articles, str) else articles
    return list(pipeline.extract([_checked(each, any_language=not pipeline.recipe.reads_kazakh) for each in given]))


def verify(article: Article | str, table: Table | str) -> list[CellCheck]:
    """Check each cell of a table, or of one in Markdown, against the article."""
    return verify_markdown(_checked(article), table if isinstance(table, str) else to_markdown(table))


def to_markdown(table: Table) -> str:
    return "\n".join(table_lines(table.columns, table.rows))


def _checked(given: Article | str, *, any_language: bool = False) -> Article:
    article = Article(given) if isinstance(given, str) else given
    if fault := find_fault(article.text, any_language=any_language):
        raise InputError(str(Refusal(article.id, fault)))
    return article
