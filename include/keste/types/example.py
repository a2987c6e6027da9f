"""A benchmark's records, and what a system makes of them."""

from dataclasses import dataclass
from typing import Literal

from keste.types.article import LabelledArticle
from keste.types.fact import Fact, Value
from keste.types.table import Failure, Removal, Source, Table

Split = Literal["train", "validation", "audit"]


@dataclass(frozen=True)
class Origin:
    """Who made a label. `decided` are the figures that its reviewers ruled on; it `is_reviewed` if that is all."""

    made_by: str | None = None
    reviewers: tuple[str, ...] = ()
    decided: tuple[Source, ...] = ()
    is_reviewed: bool = False


@dataclass(frozen=True)
class Example:
    """An article with its right answer: its labelled facts or, where it has them, reference `tables`.

    `layouts` are tables that only show the facts. The tables of a user's own schema are scored cell by cell, which
    `is_literal` says.
    """

    article: LabelledArticle
    tables: tuple[Table, ...] | None = None
    layouts: tuple[Table, ...] = ()
    is_literal: bool = False
    origin: Origin = Origin()
    split: Split | None = None


@dataclass(frozen=True)
class Prediction:
    """`facts` is None for a system that gives only tables."""

    id: str
    facts: tuple[Fact, ...] | None = None
    tables: tuple[Table, ...] = ()
    removed: tuple[Removal, ...] = ()
    repeats: tuple[Value, ...] = ()
    failures: tuple[Failure, ...] = ()
