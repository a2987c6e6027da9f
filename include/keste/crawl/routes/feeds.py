"""RSS and Atom."""

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer
from lxml import etree
from yarl import URL

from keste.crawl.addresses import article_id, own_address, plain_path, without_tracking
from keste.crawl.client import Client
from keste.crawl.routes.entries import Entry, Listed, moment_of, read_xml


async def read_feed(client: Client, url: URL) -> Listed:
    listed = Listed(is_feed=True)
    for item in read_xml((await client.get(url)).body, "rss", "feed", "RDF").iter("{*}item", "{*}entry"):
        if (link := _link(item)) and (address := own_address(client.source, link, url)):
            # A feed lists only articles, so its links count even after the site has changed their shape.
            found = article_id(client.source, address) or plain_path(address)
            published = next(
                filter(None, (item.findtext(f"{{*}}{tag}") for tag in ("pubDate", "published", "date"))), None
            )
            entry = Entry(
                found, str(without_tracking(address)), moment_of(published), moment_of(item.findtext("{*}updated"))
            )
            listed.entries.append(entry)
    return listed


async def advertised_feeds(client: Client) -> list[URL]:
    """The feeds that the front page links to."""
    page = await client.get(URL(client.source.home))
    links = BeautifulSoup(page.body, "lxml", parse_only=SoupStrainer("link")).select(
        "[type*='rss+xml'], [type*='atom+xml']"
    )
    return list(filter(None, (own_address(client.source, str(link.get("href", "")), page.url) for link in links)))[:3]


def _link(item: etree._Element) -> str | None:
    links = (
        link.get("href") or link.text
        for link in item.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    )
    return next(filter(None, links), None)
