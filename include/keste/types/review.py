"""What a reviewer has said of an article's facts and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from keste.types.fact import Fact, Span


@dataclass(frozen=True)
class Decision:
    """On the figure at `place`. It holds the whole fact, so that it stands whatever a later model finds there.

    An `unsure` figure stays as it is in the tables, and counts neither way in training.
    """

    action: Literal["accept", "reject", "change", "add", "unsure"]
    place: Span
    fact: Fact | None


@dataclass(frozen=True)
class Renaming:
    """Of a header or the title, in the dynamic table that holds any of the figures at `places`."""

    places: tuple[Span, ...]
    old: str | None
    new: str
    is_title: bool = False


@dataclass(frozen=True)
class Review:
    """One save. `is_complete` says that the article has no other facts or, where it is False, takes that back."""

    author: str
    at: datetime
    version: str
    decisions: tuple[Decision, ...] = ()
    renamings: tuple[Renaming, ...] = ()
    is_complete: bool | None = None


def is_complete(reviews: Sequence[Review]) -> bool:
    return next((review.is_complete for review in reversed(reviews) if review.is_complete is not None), False)


@dataclass(frozen=True)
class Rating:
    """One person's `scores` for one regime's tables of one item: in an audit, or as a check on the judge."""

    item: str
    regime: str
    author: str
    scores: dict[str, int]
