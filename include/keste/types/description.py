"""A table in words."""

from dataclasses import dataclass

from keste.types.table import Place, Table


@dataclass(frozen=True)
class Step:
    """One pair of a blueprint: what a description is to say, planned before it is written."""

    question: str
    answer: str
    cells: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Sentence:
    """`fault` says why the table does not bear it out."""

    text: str
    cells: tuple[Place, ...] = ()
    fault: str | None = None


@dataclass(frozen=True)
class Description:
    """`text` is the `sentences`, which have passed the check. The `withheld` ones have not."""

    text: str
    blueprint: tuple[Step, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    withheld: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Described:
    """A table with any marked `cells` and `references`. The same table in other languages has the same `group`."""

    id: str
    table: Table
    references: tuple[str, ...] = ()
    lang: str | None = None
    group: str | None = None
    cells: tuple[Place, ...] = ()
