"""The fact: one figure and the words that say what it is."""

import re
from dataclasses import dataclass, field
from typing import Literal, get_args

Bound = Literal["over", "under", "about"]
Status = Literal["reported", "planned", "conditional"]
Kind = Literal["level", "up", "down"]
Sector = Literal[
    "economy", "finance", "industry", "energy", "agriculture", "construction", "transport", "health", "education",
    "social", "digital", "environment", "law", "politics", "culture", "sport", "other",
]  # fmt: skip
EntityKind = Literal["person", "organisation", "place"]

UNITS = (
    "KZT", "USD", "EUR", "RUB", "%", "pp", "times", "count", "rank", "t", "kg", "ha", "km", "m", "m2", "m3", "l",
    "MW", "kWh", "year", "month", "day", "hour", "other",
)  # fmt: skip
_ISO_POINT = r"\d{4}(?:-(?:\d\d(?:-\d\d)?|Q[1-4]|H[12]))?"
ISO_PERIOD = rf"{_ISO_POINT}(?:/{_ISO_POINT})?"
STATUSES: tuple[Status, ...] = get_args(Status)
KINDS: tuple[Kind, ...] = get_args(Kind)
SECTORS: tuple[Sector, ...] = get_args(Sector)
ENTITY_KINDS: tuple[EntityKind, ...] = get_args(EntityKind)


@dataclass(frozen=True)
class Span:
    """A quotation: `text` is `article.text[start:end]`, in code points."""

    text: str
    start: int
    end: int

    def quotes(self, text: str) -> bool:
        return self.start >= 0 and bool(self.text.strip()) and text[self.start : self.end] == self.text

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Value(Span):
    """A figure with its scale multiplied out. A range runs from `number` to `high`."""

    number: int | float
    high: int | float | None = None
    bound: Bound | None = None
    unit: str = "count"


@dataclass(frozen=True)
class Period(Span):
    iso: str | None = None


@dataclass(frozen=True)
class Entity(Span):
    kind: EntityKind


@dataclass(frozen=True)
class Fact:
    """`confidence` is the chance that the figure, subject and event are all right."""

    value: Value | None
    subject: tuple[Span, ...]
    event: Span | None = None
    period: Period | None = None
    scope: Span | None = None
    status: Status = "reported"
    kind: Kind = "level"
    sector: Sector = "other"
    confidence: float | None = field(default=None, compare=False)

    @property
    def place(self) -> Span:
        """Where it stands in the text."""
        return self.value or self.subject[0]

    def spans(self) -> list[Span]:
        return [span for span in (self.value, *self.subject, self.event, self.period, self.scope) if span]


def read_confidence(text: str) -> float:
    """`0.9`, `0,9` or `90%`."""
    match = re.fullmatch(r"(\d*[.,]?\d+) ?(%?)", text.strip())
    if not match or (number := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) > 1:
        raise ValueError(f"the confidence {text!r} is not between 0 and 1")
    return number
