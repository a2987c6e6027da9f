"""Which split an article is in. It never moves between training and validation as the corpus grows."""

from collections.abc import Iterable
from dataclasses import dataclass

from keste.caching import digest
from keste.corpus.overlap import plain_address
from keste.types.example import Split

_VALIDATION = 10  # one in so many


@dataclass(frozen=True)
class Member:
    """`group` is that of its near-duplicates. `split` is None until it has been in a dataset."""

    key: str
    url: str | None
    group: str
    split: Split | None = None

    @property
    def ties(self) -> list[str]:
        return [*([plain_address(self.url)] if self.url else []), self.group]


def assign_splits(new: Iterable[Member], assigned: Iterable[Member]) -> dict[str, Split]:
    """A newcomer follows any article that has its address or is in its group, and otherwise a hash of those."""
    by_tie = {tie: member.split for member in assigned if member.split for tie in member.ties}
    splits: dict[str, Split] = {}
    for member in new:
        drawn: Split = "train" if int(digest(member.ties[0]), 16) % _VALIDATION else "validation"
        splits[member.key] = next((by_tie[tie] for tie in member.ties if tie in by_tie), drawn)
        for tie in member.ties:
            by_tie.setdefault(tie, splits[member.key])
    return splits
