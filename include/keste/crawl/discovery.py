"""Read every route of a source, and merge what they list."""

from collections.abc import Awaitable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from keste.crawl.addresses import own_address
from keste.crawl.client import Client
from keste.crawl.routes.entries import Entry, Listed
from keste.crawl.routes.feeds import advertised_feeds, read_feed
from keste.crawl.routes.listing import read_listing
from keste.crawl.routes.sitemaps import read_sitemap
from keste.crawl.transport import FetchError

Stretch = tuple[datetime, datetime]
_ALWAYS = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Discovery:
    routes: dict[str, Listed]
    entries: dict[str, Entry]

    def gap(self, start: datetime, end: datetime, *, is_first: bool = False) -> Stretch | None:
        """From the first to the last moment in the stretch that no route covers.

        Before a source's first run nothing is owed, so a sitemap may start where it will.
        """
        holes = []
        for oldest, newest in [*sorted(self._covered(is_first)), (end, end)]:
            if start < min(oldest, end):
                holes.append((start, min(oldest, end)))
            start = max(start, newest)
        return (holes[0][0], holes[-1][1]) if holes else None

    def newest(self, now: datetime) -> datetime | None:
        return max(
            (entry.moment for entry in self.entries.values() if entry.moment and entry.moment <= now), default=None
        )

    def _covered(self, is_first: bool) -> Iterator[Stretch]:
        """A route covers the time between its entries and no later, so a sitemap that has frozen covers no new day."""
        for listed in self.routes.values():
            moments = sorted(filter(None, (self.entries[e.id].moment for e in listed.entries if e.id in self.entries)))
            if moments and not listed.error:
                # A feed's oldest few items may be pinned, far from the rest.
                oldest = (
                    moments[len(moments) // 20]
                    if listed.is_feed
                    else _ALWAYS
                    if listed.is_whole or is_first
                    else moments[0]
                )
                yield oldest, moments[-1]


async def discover(client: Client, since: datetime, *, glance: bool = False) -> Discovery:
    """A route that fails is reported in its place. A `glance` reads only the start of each."""
    source, routes = client.source, {}
    limit = {"most": 2} if glance else {}
    declared = [*source.sitemaps, *(await client.robots(source.root)).sitemaps]
    for url in dict.fromkeys(filter(None, (own_address(source, address) for address in declared))):
        routes[f"sitemap {url.path}"] = await _reported(read_sitemap(client, url, since, **limit))
    try:
        feeds = list(filter(None, (own_address(source, feed) for feed in source.feeds))) or await advertised_feeds(
            client
        )
    except FetchError as error:
        feeds, routes["front page"] = [], Listed(error=str(error))
    for url in feeds:
        routes[f"feed {url.path_qs}"] = await _reported(read_feed(client, url))
    if source.listing:
        routes["JSON list"] = await _reported(read_listing(client, source.listing, since, **limit))
    return Discovery(routes, _merged(list(routes.values())))


async def _reported(reading: Awaitable[Listed]) -> Listed:
    try:
        listed = await reading
    except FetchError as error:
        return Listed(error=str(error))
    if not listed.entries and not listed.error:
        listed.error = "it lists no address that matches the source's `articles`"
    return listed


def _merged(routes: list[Listed]) -> dict[str, Entry]:
    merged: dict[str, Entry] = {}
    withheld = {found for listed in routes for found in listed.withheld}
    for entry in (entry for listed in routes for entry in listed.entries if entry.id not in withheld):
        known = merged.get(entry.id, entry)
        url = entry.url if "/amp" in known.url else known.url
        modified = max(filter(None, (known.modified, entry.modified)), default=None)
        merged[entry.id] = Entry(entry.id, url, known.published or entry.published, modified)
    return merged
