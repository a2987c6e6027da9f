"""Keste for Python programs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from keste.ask import check_question
from keste.corpus.screening import find_fault
from keste.errors import InputError
from keste.extraction.recipe import Engine
from keste.extraction.tables.markdown import table_lines
from keste.extraction.verification.tables import CellCheck
from keste.formats import articles as files
from keste.formats.tables import markdown_tables
from keste.formats.tables import read_tables as read_tables
from keste.kazakh.language import LANGUAGES, Language
from keste.types.article import Article, Refusal
from keste.types.description import Described, Description
from keste.types.table import Extraction, Place, Table
from keste.workflows.ask import Found, ask_tables, serving_reader
from keste.workflows.serving import serving_pipeline, store_if_any
from keste.workflows.verify import verify_markdown

_Regimes = Literal["static", "dynamic", "both"] | None
_Tables = Table | Extraction | str | Path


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


def answer(question: str, table: _Tables | None = None, *, reader: Literal["encoder", "decoder"] = "encoder") -> Found:
    """Of a table, of the tables of a file or an extraction or, with none, of all stored facts."""
    check_question(question)
    if table is not None:
        tables = _tables(table)
        return ask_tables(serving_reader(store_if_any(), reader), question, tables)
    from keste.store.facts import FactFilter
    from keste.workflows.ask_store import ask_store

    if not (store := store_if_any()):
        raise InputError("nothing is stored yet: give a table")
    return ask_store(store, serving_reader(store, reader), question, FactFilter())


def describe_table(
    table: Table | str | Path, *, lang: Language | None = None, cells: Sequence[Place] = ()
) -> Description:
    """In the table's own language unless `lang` names another. Marked `cells` are all stated."""
    from keste.workflows.describe import describe_each

    if len(tables := _tables(table)) != 1:
        raise InputError(f"there are {len(tables)} tables, and one is described at a time: use `read_tables`")
    if lang and lang not in LANGUAGES:
        raise InputError(f"there is no language {lang!r}; choose from: {', '.join(LANGUAGES)}")
    (made,) = describe_each(store_if_any(), [Described("", tables[0], cells=tuple((r, c) for r, c in cells))], lang)
    if isinstance(made, Refusal):
        raise InputError(made.cause)
    return made


def _tables(given: _Tables) -> list[Table]:
    """A string is Markdown if it has several lines, and otherwise a path."""
    if isinstance(given, Table | Extraction):
        return [given] if isinstance(given, Table) else list(given.tables)
    if isinstance(given, Path) or "\n" not in given:
        return read_tables(given)
    if not (tables := markdown_tables(given)):
        raise InputError("the text holds no Markdown table")
    return tables


def to_markdown(table: Table) -> str:
    return "\n".join(table_lines(table.columns, table.rows))


def _checked(given: Article | str, *, any_language: bool = False) -> Article:
    article = Article(given) if isinstance(given, str) else given
    if fault := find_fault(article.text, any_language=any_language):
        raise InputError(str(Refusal(article.id, fault)))
    return article
