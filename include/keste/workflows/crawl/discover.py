"""Queue the articles that are new, edited, or due for another try."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Self

from keste.batching import batched
from keste.crawl.discovery import Discovery, Stretch, discover
from keste.crawl.routes.entries import Entry
from keste.errors import InputError
from keste.kazakh.dates import ALMATY, start_of, today
from keste.store.crawls import Crawl, change_crawl, crawls_with_gaps, start_crawl, watermark_of
from keste.store.pages import MOST_NIGHTS, StoredPage, count_outcomes, known_pages, retry_failures, save_entries
from keste.workflows.crawl.run import CrawlRun

log = logging.getLogger(__name__)

_DAY = timedelta(1)
_GAP_MEMORY = timedelta(30)
_MOST_UNDATED = 500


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


def discover_articles(run: CrawlRun, backfill: Backfill | None = None) -> int:
    """Returns how many articles were queued. A nightly run reads from the watermark, less the look-back."""
    name = run.source.name
    with run.store.database.writing() as connection:
        crawl = start_crawl(connection, run.run_id, name)
        now = crawl.started_at
        watermark, is_first = (
            watermark_of(connection, name),
            not backfill and not count_outcomes(connection, name, last=1),
        )
        with_gaps = crawls_with_gaps(connection, name, start_of(backfill.first) if backfill else now - _GAP_MEMORY)
    if backfill:
        window = needed = start_of(backfill.first), start_of(min(backfill.last, today()) + _DAY)
    else:
        needed = watermark, now + _DAY
        window = (
            min([watermark - _DAY * run.source.look_back_days, *filter(None, (c.gap_start for c in with_gaps))]),
            needed[1],
        )
    if not (found := asyncio.run(_read_routes(run, window[0]))):
        return 0
    newest = found.newest(now + _DAY)
    gap = found.gap(needed[0], min(needed[1], newest or now), is_first=is_first)
    queued = _queue(run, found, window, is_backfill=bool(backfill), wants_undated=bool(backfill and gap))
    _judge(run, found, gap, newest, now, backfill)
    with run.store.database.writing() as connection:
        retry_failures(connection, name, before=now)
        for earlier in with_gaps:
            if _is_filled(earlier, found, window):
                change_crawl(connection, earlier, gap_start=None, gap_end=None)
        if newest and not backfill:
            change_crawl(
                connection, crawl, watermark=min(newest, now), gap_start=gap and gap[0], gap_end=gap and gap[1]
            )
    log.info("%s: the routes list %d articles, of which %d are new or edited.", name, len(found.entries), queued)
    return queued


async def _read_routes(run: CrawlRun, since: datetime) -> Discovery | None:
    async with run.client() as client:
        return await discover(client, since)
    return None


def _queue(run: CrawlRun, found: Discovery, window: Stretch, *, is_backfill: bool, wants_undated: bool) -> int:
    """An address with no date is new if it was not listed before. A flood of them is left for a backfill."""

    def is_in_window(entry: Entry) -> bool:
        return any(moment and window[0] <= moment < window[1] for moment in (entry.published, entry.modified))

    due, undated = [], []
    for batch in batched((entry for entry in found.entries.values() if is_in_window(entry) or not entry.moment), 2000):
        with run.store.database.reading() as connection:
            known = known_pages(connection, run.source.name, batch)
        due += [
            entry
            for entry in batch
            if (entry.moment or wants_undated) and _is_due(entry, known.get(entry.id), is_backfill)
        ]
        undated += [entry for entry in batch if not (entry.moment or wants_undated) and entry.id not in known]
    if len(undated) > _MOST_UNDATED:
        run.note("warning", f"{len(undated)} addresses have no usable date. They wait for a backfill")
    else:
        due, undated = due + undated, []
    with run.store.database.writing() as connection:
        for batch in batched(due, 2000):
            save_entries(connection, run.source.name, batch, "pending")
        for batch in batched(undated, 2000):
            save_entries(connection, run.source.name, batch, "listed")
    return len(due)


def _is_due(entry: Entry, page: StoredPage | None, is_backfill: bool) -> bool:
    if (
        page is None
        or page.state == "listed"
        or (is_backfill and page.nights >= MOST_NIGHTS and page.state != "removed")
    ):
        return True
    seen = page.listed_modified or page.listed_published
    return page.state != "removed" and bool(entry.modified and (not seen or entry.modified > seen))


def _is_filled(crawl: Crawl, found: Discovery, window: Stretch) -> bool:
    start, end = crawl.gap_start, crawl.gap_end
    return bool(start and end and window[0] <= start and end <= window[1] and not found.gap(start, end))


def _judge(
    run: CrawlRun,
    found: Discovery,
    gap: Stretch | None,
    newest: datetime | None,
    now: datetime,
    backfill: Backfill | None,
) -> None:
    for route, listed in found.routes.items():
        if listed.error:
            run.note("warning", f"the {route} failed: {listed.error}")
    if not found.entries:
        run.note("problem", "no route lists any article. Run `keste crawl --check`, and mend the source's declaration")
    elif gap:
        first, last = (f"{moment.astimezone(ALMATY):%Y-%m-%d %H:%M}" for moment in gap)
        advice = "Every address with no date was queued instead" if backfill else "Later runs try again for 30 days"
        run.note(
            "problem",
            f"no route covers {first} to {last}, so articles may be missing. {advice}; "
            "`keste crawl --check` shows which routes work",
        )
    elif newest and not backfill and (now - newest).days >= run.source.quiet_days:
        run.note(
            "problem",
            f"no route has listed anything new since {newest:%Y-%m-%d}. "
            "If the site has published since, its routes have moved: run `keste crawl --check`",
        )
