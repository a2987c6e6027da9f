"""Measure a night for the quality gate. It goes by the state of the pages, so running again hides nothing."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from statistics import fmean, median

from sqlalchemy import Connection

from keste.crawl.parsing.page import GENERAL
from keste.crawl.sources import Source
from keste.kazakh.dates import today
from keste.quality.articles import NOT_KAZAKH
from keste.quality.night import Night
from keste.store.crawls import Crawl, articles_a_day
from keste.store.pages import Outcome, count_outcomes, keys_in

_RECENT_PAGES = 60  # About a day's worth.
_FEW_PAGES = 3  # Fewer bad pages than this say nothing about a site, unless they are all that there were.
_USUAL_DAYS = 28


def measure_night(connection: Connection, source: Source, crawl: Crawl) -> Night:
    tonight = count_outcomes(connection, source.name, since=crawl.started_at)
    lately = count_outcomes(connection, source.name, last=max(_RECENT_PAGES, tonight.total()))

    def worst_share(is_bad: Callable[[Outcome], bool]) -> float:
        return max(_share(tonight, is_bad), _share(lately, is_bad))

    return Night(
        failed_share=worst_share(lambda page: page.state in ("failed", "disallowed")),
        broken_share=worst_share(lambda page: page.state == "quarantined" and page.reason != NOT_KAZAKH),
        foreign_share=_share(lately, lambda page: page.reason == NOT_KAZAKH),
        fallback_rise=worst_share(_fell_back) - _usual_fallback(connection, source),
        volume_ratio=_volume_ratio(connection, source) if crawl.watermark else 1,
        unfinished=sum(len(keys_in(connection, source.name, state)) for state in ("pending", "fetched")),
    )


def _share(outcomes: Counter[Outcome], is_bad: Callable[[Outcome], bool]) -> float:
    bad, total = sum(count for outcome, count in outcomes.items() if is_bad(outcome)), outcomes.total()
    return bad / total if bad >= _FEW_PAGES or bad == total > 1 else 0.0


def _fell_back(page: Outcome) -> bool:
    return page.state == "stored" and page.parser == GENERAL


def _usual_fallback(connection: Connection, source: Source) -> float:
    """Where layouts are declared, no share of fallback is usual, however long it has gone on."""
    return 0 if source.layouts else _share(count_outcomes(connection, source.name, last=30 * _RECENT_PAGES), _fell_back)


def _volume_ratio(connection: Connection, source: Source) -> float:
    """Yesterday's count against the usual if it is higher, or else that of a stretch longer than any holiday."""
    quiet = min(source.quiet_days, _USUAL_DAYS)
    counts = articles_a_day(connection, source.name, today() - timedelta(quiet + _USUAL_DAYS))
    days = [counts.get(today() - timedelta(back), 0) for back in range(1, quiet + _USUAL_DAYS + 1)]
    earlier = [count for count in days[quiet:] if count]
    if len(earlier) < 7 or (usual := median(earlier)) < _FEW_PAGES:
        return 1
    return days[0] / usual if days[0] > usual else fmean(days[:quiet]) / usual
