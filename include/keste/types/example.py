"""A benchmark's records, and what a system makes of them."""

from dataclasses import dataclass

from keste.types.article import LabelledArticle
from keste.types.fact import Fact, Value
from keste.types.table import Removal, Table


@dataclass(frozen=True)
class Example:
    """An article with its right answer: its labelled facts or, where it has them, reference `tables`."""

    article: LabelledArticle
    tables: tuple[Table, ...] | None = None


@dataclass(frozen=True)
class Prediction:
    """`facts` is None for a system that gives only tables."""

    id: str
    facts: tuple[Fact, ...] | None = None
    tables: tuple[Table, ...] = ()
    removed: tuple[Removal, ...] = ()
    repeats: tuple[Value, ...] = ()
