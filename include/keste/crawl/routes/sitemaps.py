"""Sitemaps: plain, gzipped, news sitemaps, and indexes of them."""

import zlib
from collections import Counter
from dataclasses import replace
from datetime import datetime, time, timedelta

from yarl import URL

from keste.crawl.addresses import article_id, own_address, without_tracking
from keste.crawl.client import Client
from keste.crawl.routes.entries import MOST_ROUTE_BYTES, Entry, Listed, moment_of, read_xml
from keste.crawl.transport import FetchError

_MOST_SITEMAPS = 5000
_MOST_A_DAY = 1000
_MOST_A_MINUTE = 4


async def read_sitemap(client: Client, url: URL, since: datetime, most: int = _MOST_SITEMAPS) -> Listed:
    """The articles of a sitemap and of those under it, newest sitemap first, as far back as `since`."""
    listed, waiting, seen = Listed(), [url], {url}
    for _ in range(most):
        if not waiting:
            break
        current = waiting.pop()
        try:
            children = await _read_one(client, current, since, listed)
        except FetchError as error:
            listed.error = str(error) if current == url else f"{current}: {error}"
            continue
        waiting += [child for child in children if child not in seen]
        seen.update(children)
    listed.entries = _without_false_dates(listed.entries)
    # A news sitemap holds only the last two days, and says nothing of the time before.
    reaches_back = listed.is_whole or any(entry.moment and entry.moment < since for entry in listed.entries)
    listed.is_whole = reaches_back and not (waiting or listed.error)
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
    listed.is_whole |= len(recent) < len(children)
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
    """A lastmod is when the sitemap was made, if a thousand articles share its day or most share its minute."""
    stamps = [entry.modified for entry in entries if entry.modified]
    days = Counter(stamp.date() for stamp in stamps)
    minutes = Counter(stamp.replace(second=0, microsecond=0) for stamp in stamps if stamp.time() != time())

    def is_false(stamp: datetime) -> bool:
        in_minute = minutes[stamp.replace(second=0, microsecond=0)]
        return days[stamp.date()] > _MOST_A_DAY or in_minute > max(_MOST_A_MINUTE, len(stamps) / 3)

    return [
        replace(entry, modified=None) if entry.modified and is_false(entry.modified) else entry for entry in entries
    ]
