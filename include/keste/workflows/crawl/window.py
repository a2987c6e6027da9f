"""The stretch of time that a run of the crawl reads."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Self

from sqlalchemy import Connection

from keste.crawl.discovery import Discovery, Stretch
from keste.crawl.routes.entries import Entry
from keste.crawl.sources import Source
from keste.errors import InputError
from keste.kazakh.dates import start_of, today
from keste.store.crawls import Crawl, crawls_with_gaps, watermark_of
from keste.store.pages import count_outcomes

_DAY = timedelta(1)
_GAP_MEMORY = timedelta(30)


@dataclass(frozen=True)
class Backfill:
    first: date
    last: date

    @classmethod
    def from_form(cls, first: str | None, last: str | None) -> Self | None:
        if not first and not last:
            return None
        if not first:
            raise InputError("a backfill needs its first day")
        backfill = cls(date.fromisoformat(first), date.fromisoformat(last) if last else today())
        if not date(1990, 1, 1) <= backfill.first <= min(backfill.last, today()):
            raise InputError("a backfill's first day must be from 1990 on, and not after its last day or today")
        return backfill


@dataclass(frozen=True)
class Window:
    """Articles from `start` to `end` are wanted. Those from `owed_from` on must be covered by some route."""

    start: datetime
    end: datetime
    owed_from: datetime
    with_gaps: list[Crawl]
    is_backfill: bool = False
    is_first: bool = False

    def holds(self, entry: Entry) -> bool:
        return any(moment and self.start <= moment < self.end for moment in (entry.published, entry.modified))

    def gap(self, found: Discovery, until: datetime) -> Stretch | None:
        return found.gap(self.owed_from, min(self.end, until), is_first=self.is_first)

    def fills(self, earlier: Crawl, found: Discovery) -> bool:
        start, end = earlier.gap_start, earlier.gap_end
        return bool(start and end and self.start <= start and end <= self.end and not found.gap(start, end))


def choose_window(connection: Connection, source: Source, now: datetime, backfill: Backfill | None) -> Window:
    """A nightly run reads from the watermark less the look-back, or from the oldest gap that is still open."""
    if backfill:
        start, end = start_of(backfill.first), start_of(min(backfill.last, today()) + _DAY)
        return Window(start, end, start, crawls_with_gaps(connection, source.name, start), is_backfill=True)
    watermark = watermark_of(connection, source.name)
    with_gaps = crawls_with_gaps(connection, source.name, now - _GAP_MEMORY)
    start = min([watermark - _DAY * source.look_back_days, *filter(None, (crawl.gap_start for crawl in with_gaps))])
    is_first = not count_outcomes(connection, source.name, last=1)
    return Window(start, now + _DAY, watermark, with_gaps, is_first=is_first)
