"""The result of one rule of a quality gate."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """`rule` says what is wrong with the rows that fail it."""

    rule: str
    checked: int
    failed_rows: tuple[int, ...]


def reasons_by_row(checks: Iterable[Check]) -> dict[int, str]:
    broken = defaultdict(list)
    for check in checks:
        for row in check.failed_rows:
            broken[row].append(check.rule)
    return {row: "; ".join(rules) for row, rules in broken.items()}
