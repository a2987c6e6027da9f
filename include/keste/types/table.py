"""Tables, and what extraction makes of an article."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from keste.types.fact import Fact, Value

Regime = Literal["static", "dynamic"]
REGIMES: tuple[Regime, ...] = get_args(Regime)
FailureKind = Literal["truncated", "looping", "unparsable"]
EMPTY_CELL = "-"

Source = tuple[int, int]
Place = tuple[int, int]  # A cell's row and column, from 0. The header is no row.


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
class Failure:
    """Answers of a language model to one passage that could not be read. It `is_lost` if no other answer could."""

    kind: FailureKind
    regime: Regime
    answers: int
    is_lost: bool
    passage: tuple[Source, ...]


@dataclass(frozen=True)
class Extraction:
    """`repeats` are the figures that only say an earlier fact again."""

    id: str
    facts: tuple[Fact, ...] = ()
    tables: tuple[Table, ...] = ()
    removed: tuple[Removal, ...] = ()
    repeats: tuple[Value, ...] = ()
    failures: tuple[Failure, ...] = ()

    @property
    def unread(self) -> int:
        """How many passages gave no table because no answer could be read."""
        return len({(failure.regime, failure.passage) for failure in self.failures if failure.is_lost})


def count_failures(failures: Iterable[Failure]) -> Counter[str]:
    return Counter(failure.kind for failure in failures for _ in range(failure.answers))
