"""Keste turns Kazakh news into tables in which every cell can be traced to its source."""

from importlib import import_module
from typing import TYPE_CHECKING

from keste.errors import InputError, KesteError
from keste.types.article import Article
from keste.types.description import Description
from keste.types.fact import Fact, Period, Span, Value
from keste.types.question import Answer
from keste.types.table import Extraction, Table

if TYPE_CHECKING:
    from keste.api import answer, describe_table, extract, extract_many, read_articles, read_tables, to_markdown, verify

__all__ = [
    "Answer", "Article", "Description", "Extraction", "Fact", "InputError", "KesteError", "Period", "Span", "Table",
    "Value", "answer", "describe_table", "extract", "extract_many", "read_articles", "read_tables", "to_markdown",
    "verify",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """The functions load on first use, so that importing any part of Keste stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'keste' has no attribute {name!r}")
    return getattr(import_module("keste.api"), name)
