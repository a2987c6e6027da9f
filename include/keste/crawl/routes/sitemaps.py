"""Sitemaps: plain, gzipped, news sitemaps, and indexes of them."""

import zlib
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from yarl import URL

from keste.crawl.addresses import article_id, own_address, without_tracking
from keste.crawl.client import Client
from keste.crawl.routes.entries import MOST_ROUTE_BYTES, Entry, Listed, moment_of, read_xml
from keste.crawl.transport import FetchError

_MOST_SITEMAPS = 5000
_MOST_A_DAY = 1000


async def read_sitemap(client: Client, url: URL, since: datetime, most: int = _MOST_SITEMAPS) -> Listed:
    """The articles of a sitemap and of those under it, newest sitemap first, as far back as `since`."""
    listed, waiting, seen = Listed(is_whole=True), [url], {url}
    for _ in range(most):
        if not waiting:
            break
        current = waiting.pop()
        try:
            children = await _read_one(client, current, since, listed)
        except FetchError as error:
            listed.is_whole, listed.error = False, str(error) if current == url else f"{current}: {error}"
            continue
        waiting += [child for child in children if child not in seen]
        seen.update(children)
    listed.is_whole &= not waiting
    listed.entries = _without_false_dates(listed.entries)
    return listed


async def _read_one(client: Client, url: URL, since: datetime, listed: Listed) -> list[URL]:
    """Add the sitemap's articles, and return the sitemaps under it that changed lately, or else its newest."""
    root = read_xml(_unpacked((await client.get(url, most_bytes=MOST_ROUTE_BYTES)).body), "sitemapindex", "urlset")
    children = []
    for node in root.iterchildren("{*}sitemap", "{*}url"):
        if not (address := own_address(client.source, node.findtext("{*}loc") or "", url)):
            continue
        modified = moment_of(node.findtext("{*}lastmod"))
        if str(node.tag).endswith("sitemap"):
            children.append((modified or datetime.max.replace(tzinfo=since.tzinfo), address))
        elif found := article_id(client.source, address):
            published = moment_of(node.findtext("{*}news/{*}publication_date"))
            listed.entries.append(Entry(found, str(without_tracking(address)), published, modified))
    children.sort(key=lambda child: child[0])
    # A lastmod with no time of day stands for its whole day.
    recent = [address for modified, address in children if modified >= since - timedelta(1)]
    return recent or [address for _, address in children[-1:]]


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    unpacker = zlib.decompressobj(wbits=31)
    try:
        xml = unpacker.decompress(data, MOST_ROUTE_BYTES)
    except zlib.error as error:
        raise FetchError(f"the gzip file is damaged: {error}") from error
    if not unpacker.eof:
        raise FetchError(f"the gzip file is cut short, or unpacks to over {MOST_ROUTE_BYTES >> 20} MiB")
    return xml


def _without_false_dates(entries: list[Entry]) -> list[Entry]:
    """No paper publishes a thousand articles in a day: that lastmod is when the sitemap or the site was made."""
    days = Counter(entry.modified.date() for entry in entries if entry.modified)
    return [replace(e, modified=None) if e.modified and days[e.modified.date()] > _MOST_A_DAY else e for e in entries]
