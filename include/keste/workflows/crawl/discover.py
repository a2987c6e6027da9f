"""Queue the articles that are new, edited, or due for another try."""

import asyncio
import logging
from datetime import datetime

from keste.batching import batched
from keste.crawl.discovery import Discovery, Stretch, discover
from keste.crawl.routes.entries import Entry
from keste.kazakh.dates import ALMATY
from keste.store.crawls import Crawl, change_crawl, start_crawl
from keste.store.pages import MOST_NIGHTS, State, StoredPage, known_pages, retry_failures, save_entries
from keste.workflows.crawl.run import CrawlRun
from keste.workflows.crawl.window import Backfill, Window, choose_window

log = logging.getLogger(__name__)

_MOST_UNDATED = 500
_BATCH = 2000
_CHECK = "Run `keste crawl --check` to see which routes work"


def discover_articles(run: CrawlRun, backfill: Backfill | None = None) -> int:
    """Returns how many articles were queued."""
    with run.store.database.writing() as connection:
        crawl = start_crawl(connection, run.run_id, run.source.name)
        window = choose_window(connection, run.source, now := crawl.started_at, backfill)
    if not (found := asyncio.run(_read_routes(run, window.start))):
        return 0
    newest = found.newest(max(now, window.end))
    gap = window.gap(found, newest or now)
    queued = _queue(run, found, window, wants_undated=bool(backfill and gap))
    filled = [earlier for earlier in window.with_gaps if window.fills(earlier, found)]
    with run.store.database.writing() as connection:
        retry_failures(connection, run.source.name, before=now)
        for earlier in filled:
            change_crawl(connection, earlier, gap_start=None, gap_end=None)
        if newest and not backfill:
            gap_start, gap_end = gap or (None, None)
            change_crawl(connection, crawl, watermark=min(newest, now), gap_start=gap_start, gap_end=gap_end)
    _warn(run, found, [earlier for earlier in window.with_gaps if earlier not in filled and not backfill])
    if not found.entries:
        run.note("problem", f"no route lists any article. {_CHECK}")
    elif gap:
        remedy = "Every address with no date was queued instead" if backfill else "Later runs try again for 30 days"
        run.note("problem", f"no route covers {_told(gap)}, so articles may be missing. {remedy}. {_CHECK}")
    elif newest and not backfill and (now - newest).days >= run.source.quiet_days:
        run.note("problem", f"no route has listed anything new since {newest:%Y-%m-%d}. {_CHECK}")
    log.info(
        "%s: the routes list %d articles, of which %d are new or edited.", crawl.source, len(found.entries), queued
    )
    return queued


async def _read_routes(run: CrawlRun, since: datetime) -> Discovery | None:
    """None where the site stopped the crawl, which the client has then noted."""
    async with run.client() as client:
        return await discover(client, since)
    return None


def _warn(run: CrawlRun, found: Discovery, with_open_gaps: list[Crawl]) -> None:
    for route, listed in found.routes.items():
        if listed.error:
            run.note("warning", f"the {route} failed: {listed.error}")
    for earlier in with_open_gaps:
        if earlier.gap_start and earlier.gap_end:
            run.note("warning", f"still no route covers {_told((earlier.gap_start, earlier.gap_end))}")


def _queue(run: CrawlRun, found: Discovery, window: Window, *, wants_undated: bool) -> int:
    """An address with no date is new if it was not listed before. A flood of them is left for a backfill."""
    due, undated = [], []
    for batch in batched(
        (entry for entry in found.entries.values() if window.holds(entry) or not entry.moment), _BATCH
    ):
        with run.store.database.reading() as connection:
            known = known_pages(connection, run.source.name, batch)
        for entry in batch:
            if not (entry.moment or wants_undated):
                undated += [entry] if entry.id not in known else []
            elif _is_due(entry, known.get(entry.id), window):
                due.append(entry)
    if len(undated) > _MOST_UNDATED:
        run.note("warning", f"{len(undated)} addresses have no usable date. They wait for a backfill")
        _save(run, undated, "listed")
    else:
        due += undated
    _save(run, due, "pending")
    return len(due)


def _is_due(entry: Entry, page: StoredPage | None, window: Window) -> bool:
    if page is None or page.state == "listed":
        return True
    seen = page.listed_modified or page.listed_published
    is_edited = bool(entry.modified and (not seen or entry.modified > seen))
    is_given_up = page.nights >= MOST_NIGHTS
    return page.state != "removed" and (is_edited or (is_given_up and window.is_backfill))


def _save(run: CrawlRun, entries: list[Entry], state: State) -> None:
    with run.store.database.writing() as connection:
        for batch in batched(entries, _BATCH):
            save_entries(connection, run.source.name, batch, state)


def _told(stretch: Stretch) -> str:
    return " to ".join(f"{moment.astimezone(ALMATY):%Y-%m-%d %H:%M}" for moment in stretch)
