"""The geometry of the charts. Templates draw it as SVG, in percentages of the plot."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

_MOST_BARS = 92
_LABELS = 6


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    title: str
    width: float = 0
    series: str = ""


@dataclass(frozen=True)
class Chart:
    marks: list[Mark]
    x_labels: list[tuple[float, str]]
    y_labels: list[tuple[float, str]]
    step: str = ""
    line: Sequence[tuple[float, float]] = ()


def bars(counts: Mapping[date, int], first: date | None = None, last: date | None = None) -> Chart:
    """Counts by day, or by month or year where there would be too many days. A day with none is a gap."""
    first, last = first or min(counts), last or max(counts)
    days = [first + timedelta(at) for at in range((last - first).days + 1)]
    for step, length in (("day", 10), ("month", 7), ("year", 4)):  # noqa: B007
        periods = list(dict.fromkeys(day.isoformat()[:length] for day in days))
        if len(periods) <= _MOST_BARS:
            break
    totals: Counter[str] = Counter()
    for day, count in counts.items():
        totals[day.isoformat()[:length]] += count
    slot, top = 100 / max(len(periods), 12), max(1, *totals.values(), 0)
    marks = [
        Mark((at + 0.1) * slot, 100 * totals[name] / top, f"{name}: {totals[name]}", 0.8 * slot)
        for at, name in enumerate(periods)
    ]
    labels = [((at + 0.5) * slot, name) for at, name in enumerate(periods)]
    return Chart(marks, labels[:: -(-len(labels) // _LABELS)], [(0, "0"), (100, f"{top:,}")], step)


def points(values: Sequence[tuple[date, float, str, str]]) -> Chart:
    """Each value is a day, a number, its title and its series."""
    first, last = min(value[0] for value in values), max(value[0] for value in values)
    low, high = min(0, *(value[1] for value in values)), max(0, *(value[1] for value in values))

    def across(day: date) -> float:
        return 4 + 92 * (day - first) / (last - first) if last > first else 50

    marks = [
        Mark(across(day), 100 * (number - low) / ((high - low) or 1), title, series=series)
        for day, number, title, series in values
    ]
    days = dict.fromkeys(first + (last - first) * at / (_LABELS - 1) for at in range(_LABELS))
    return Chart(marks, [(across(day), day.isoformat()) for day in days], [(0, _short(low)), (100, _short(high))])


def curves(losses: Mapping[str, Sequence[tuple[int, float]]]) -> Chart:
    """The `training` loss as a line, and the `validation` loss as points."""
    last, top = (max(point[axis] for curve in losses.values() for point in curve) or 1 for axis in (0, 1))
    marks = [
        Mark(100 * step / last, 100 * loss / top, f"step {step}: {loss:.4f}", series="validation")
        for step, loss in losses["validation"]
    ]
    line = [(100 * step / last, 100 * loss / top) for step, loss in losses["training"]]
    return Chart(marks, [(0, "0"), (100, str(last))], [(0, "0"), (100, _short(top))], line=line)


def _short(number: float) -> str:
    scale, word = next(
        (pair for pair in ((1e12, " tn"), (1e9, " bn"), (1e6, " m"), (1e3, " k")) if abs(number) >= pair[0]), (1, "")
    )
    return f"{number / scale:.3g}{word}"
