"""A figure as the grammar reads it."""

from dataclasses import dataclass
from decimal import Decimal

from keste.types.fact import Bound


@dataclass(frozen=True, slots=True)
class Figure:
    """A figure at `start:end`. It reads as `digits`, `scale_word` and `unit_word`, some maybe lent by a neighbour."""

    start: int
    end: int
    number: Decimal
    digits: str
    high: Decimal | None = None
    bound: Bound | None = None
    unit: str = "count"
    scale: int = 1
    scale_word: str = ""
    unit_word: str = ""
    suffix: str = ""
    is_former: bool = False  # The A of a change from A to B.

    @property
    def label(self) -> str:
        """The figure in dictionary form, with the article's own digits: `4,2 млрд теңге`."""
        amount = f"{self.digits} {self.scale_word}".strip()
        is_attached = self.unit_word[:1] in "%°-" and not self.scale_word
        return (amount + ("" if is_attached else " ") + self.unit_word).strip()
