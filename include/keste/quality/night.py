"""What a night's crawl must look like."""

from dataclasses import dataclass

from great_expectations import expectations as expect

from keste.quality.gate import run_gate
from keste.types.check import Check


@dataclass(frozen=True)
class Night:
    """One source in one run. Shares are 0 where too few pages went wrong for a share to mean anything."""

    failed_share: float
    broken_share: float
    foreign_share: float
    fallback_rise: float
    volume_ratio: float
    unfinished: int


@dataclass(frozen=True)
class Limit:
    measure: str
    most: float
    advice: str
    least: float | None = None


_ADD_A_LAYOUT = (
    "The markup has probably changed. Run `keste crawl --check` and add a layout to the source: "
    "the stored pages are then parsed again"
)
NIGHT_RULES = {
    "over a tenth of the articles could not be fetched": Limit(
        "failed_share", 0.1, "The next run tries them again; `keste status` gives the reasons"
    ),
    "over 30% of the pages are broken": Limit("broken_share", 0.3, _ADD_A_LAYOUT),
    "over 70% of the articles are not in Kazakh": Limit(
        "foreign_share", 0.7, "Check that the source's routes list its Kazakh edition"
    ),
    "many more pages than usual fit no layout": Limit("fallback_rise", 0.3, _ADD_A_LAYOUT),
    "the number of articles a day is far from the usual": Limit(
        "volume_ratio", 5, "Compare it with the site, and run `keste crawl --check`", least=0.15
    ),
    "some pages were left unfinished": Limit("unfinished", 0, "The next run takes them up"),
}


def check_night(night: Night) -> list[Check]:
    rules = {
        words: expect.ExpectColumnValuesToBeBetween(column=limit.measure, min_value=limit.least, max_value=limit.most)
        for words, limit in NIGHT_RULES.items()
    }
    return run_gate([vars(night)], rules)
