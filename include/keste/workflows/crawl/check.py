"""Try a source's routes and one article against the real site. Nothing is stored."""

import asyncio
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from yarl import URL

from keste.corpus.screening import find_fault
from keste.crawl.client import Client, open_client
from keste.crawl.discovery import discover
from keste.crawl.parsing.article import read_article
from keste.crawl.parsing.page import GENERAL
from keste.crawl.routes.entries import Entry, Listed
from keste.crawl.sources import Source
from keste.crawl.transport import FetchError
from keste.errors import CrawlError

_SHOWN_CHARACTERS = 300


@dataclass
class SourceCheck:
    """Each finding is a name, whether that works, and what was read."""

    findings: list[tuple[str, bool, str]] = field(default_factory=list)
    can_crawl: bool = False


def check_source(source: Source, contact: str | None) -> SourceCheck:
    impatient = source.model_copy(update={"tries": min(source.tries, 2)})
    return asyncio.run(_check(impatient, contact))


async def _check(source: Source, contact: str | None) -> SourceCheck:
    check = SourceCheck()
    async with open_client(source, contact) as client:
        try:
            found = await discover(client, datetime.now(UTC) - timedelta(source.look_back_days), glance=True)
            status = [request.status for request in client.requests if request.url.endswith("/robots.txt")][-1]
            check.findings.append(("robots.txt", True, "read" if status == 200 else f"HTTP {status}, which allows all"))
            check.findings += [(route, not listed.error, _summary(listed)) for route, listed in found.routes.items()]
            if found.entries:
                newest = max(found.entries.values(), key=lambda entry: entry.moment.timestamp() if entry.moment else 0)
                await _check_article(client, newest, check)
        except (CrawlError, FetchError) as error:
            check.findings.append(("site" if isinstance(error, CrawlError) else "article", False, str(error)))
    return check


def _summary(listed: Listed) -> str:
    moments = sorted(entry.moment for entry in listed.entries if entry.moment)
    dates = f"from {moments[0]:%Y-%m-%d %H:%M} to {moments[-1]:%Y-%m-%d %H:%M}" if moments else "with no usable dates"
    return listed.error or f"{len(listed.entries)} articles {dates}"


async def _check_article(client: Client, entry: Entry, check: SourceCheck) -> None:
    response = await client.get(URL(entry.url, encoded=True))
    listed = entry.published and entry.published.date()
    article, parser = read_article(client.source, response.url, response.body, response.charset, listed)
    fault = find_fault(article.text)
    shown = article.text.replace("\n", " ¶ ")
    if len(shown) > 2 * _SHOWN_CHARACTERS:  # Junk shows at the ends.
        shown = f"{shown[:_SHOWN_CHARACTERS]} […] {shown[-_SHOWN_CHARACTERS:]}"
    check.findings += [
        ("article", True, str(article.url)),
        ("parser", parser != GENERAL or not client.source.layouts, parser),
        *(
            (name, bool(value), str(value or "none"))
            for name, value in (("title", article.title), ("date", article.published))
        ),
        *((name, True, getattr(article, name) or "none") for name in ("author", "category", "abstract")),
        ("text", not fault, fault or f"{len(article.text)} characters: {shown}"),
    ]
    check.can_crawl = bool(article.title and article.published and not fault)
