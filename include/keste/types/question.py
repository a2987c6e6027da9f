"""Questions on a table, and their answers."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from keste.types.table import Place, Table

Operation = Literal["none", "cell", "largest", "smallest", "count", "sum", "difference"]
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
HEADER = -1


@dataclass(frozen=True)
class Program:
    """What to do with which cells.

    The largest or smallest is named by its row's cell in `column`, or by its `HEADER`. At `rank` 2 it is the next one.
    """

    operation: Operation
    cells: tuple[Place, ...] = ()
    column: int | None = None
    rank: int = 1


@dataclass(frozen=True)
class Answer:
    """`answer` is None where the table does not hold it. A computed one has a `number`, scale included."""

    answer: str | None = None
    number: int | float | None = None
    cells: tuple[Place, ...] = ()
    operation: Operation = "none"
    confidence: float | None = field(default=None, compare=False)
    rank: int = 1


@dataclass(frozen=True)
class CellSource:
    """A cell that an answer rests on and, where it came from an article, the sentence and the offset of its words."""

    row: int
    column: int
    header: str
    text: str
    sentence: str | None = None
    article: str | None = None
    start: int | None = None
    row_name: str | None = None

    @property
    def caption(self) -> str:
        """With its row's name, by which a person sees at once whether it is the cell that they meant."""
        return f"{self.row_name}, {self.header}: {self.text}" if self.row_name else f"{self.header}: {self.text}"


@dataclass(frozen=True)
class Question:
    """With its right answer. The same question in other languages has the same `group`."""

    id: str
    question: str
    table: Table
    answer: str | None = None
    number: float | None = None
    lang: str | None = None
    type: str | None = None
    group: str | None = None
    program: Program | None = None
