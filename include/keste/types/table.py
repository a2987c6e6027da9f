"""Tables, and what extraction makes of an article."""

from dataclasses import dataclass
from typing import Literal, get_args

from keste.types.fact import Fact, Value

Regime = Literal["static", "dynamic"]
REGIMES: tuple[Regime, ...] = get_args(Regime)
EMPTY_CELL = "-"

Source = tuple[int, int]


@dataclass(frozen=True)
class Table:
    """`sources[row][column]` are the ranges of the article's text that the cell came from.

    The `inferred` columns hold words from a closed vocabulary, which are not quotations.
    """

    regime: Regime
    title: str | None
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    sources: tuple[tuple[tuple[Source, ...], ...], ...] = ()
    inferred: tuple[int, ...] = ()


@dataclass(frozen=True)
class Removal:
    """A cell that verification took out. `figure` is the figure whose row it stood in."""

    field: str
    text: str
    figure: Value | None
    reason: str


@dataclass(frozen=True)
class Extraction:
    """`repeats` are the figures that only say an earlier fact again."""

    id: str
    facts: tuple[Fact, ...] = ()
    tables: tuple[Table, ...] = ()
    removed: tuple[Removal, ...] = ()
    repeats: tuple[Value, ...] = ()
