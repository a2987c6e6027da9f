"""A site's own JSON list of articles. Only addresses and times are taken from it, and its answers are never stored."""

import json
import logging
from datetime import datetime
from typing import Any
from urllib.parse import quote

from keste.crawl.addresses import article_id, own_address, plain_path
from keste.crawl.client import Client
from keste.crawl.routes.entries import MOST_ROUTE_BYTES, Entry, Listed, moment_of
from keste.crawl.sources import Listing
from keste.crawl.transport import FetchError

log = logging.getLogger(__name__)

_PAGE_SIZE = 100
_MOST_PAGES = 20_000


async def read_listing(client: Client, listing: Listing, since: datetime, most: int = _MOST_PAGES) -> Listed:
    """Page back until a page ends before `since`. An old article pinned to the top does not stop it."""
    listed, skip, previous = Listed(), 0, None
    for page in range(1, most + 1):
        try:
            items = await _page(client, listing, skip)
        except FetchError as error:
            listed.error = str(error)
            break
        if items == previous:
            listed.error = "the list gives the same page whatever is skipped"
            break
        entries = [entry for item in items if (entry := _entry(client, listing, item, listed))]
        listed.entries += entries
        if not items or (entries and entries[-1].published and entries[-1].published < since):
            listed.is_whole = True
            break
        if not any(entry.published for entry in listed.entries) and len(listed.withheld) < skip + len(items):
            listed.error = f"its items have no `{listing.slug}` or no `{listing.published}`"
            break
        skip, previous = skip + len(items), items
        if page % 50 == 0:
            log.info("%s: read %d items of the JSON list.", client.source.name, skip)
    return listed


async def _page(client: Client, listing: Listing, skip: int) -> list[dict[str, Any]]:
    address = listing.address.replace("{limit}", str(_PAGE_SIZE)).replace("{skip}", str(skip))
    if not (url := own_address(client.source, address)):
        raise FetchError("it is not on the source's hosts")
    response = await client.get(url, most_bytes=MOST_ROUTE_BYTES)
    try:
        return [dict(item) for item in json.loads(response.body)[listing.items]]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FetchError(f"the answer is not JSON with a list under `{listing.items}`") from error


def _entry(client: Client, listing: Listing, item: dict[str, Any], listed: Listed) -> Entry | None:
    slug = quote(str(item.get(listing.slug) or ""), safe="%")
    if not slug or not (url := own_address(client.source, listing.article.replace("{slug}", slug))):
        return None
    found = article_id(client.source, url) or plain_path(url)
    if listing.status and str(item.get(listing.status)).upper() != "PUBLISHED":
        if listing.status in item:  # With no status at all, the list has changed, and the other routes may be right.
            listed.withheld.add(found)
        return None
    return Entry(found, str(url), moment_of(item.get(listing.published)), moment_of(item.get(listing.modified)))
