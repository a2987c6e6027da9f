"""What a route gives."""

from dataclasses import dataclass, field
from datetime import datetime

from lxml import etree

from keste.crawl.transport import FetchError
from keste.kazakh.dates import read_moment

MOST_ROUTE_BYTES = 50 * 2**20  # The sitemap protocol's own limit.


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    url: str
    published: datetime | None = None
    modified: datetime | None = None

    @property
    def moment(self) -> datetime | None:
        return self.published or self.modified


@dataclass
class Listed:
    """What one route lists. `is_whole` says that it has shown that it reaches back as far as it was asked to."""

    entries: list[Entry] = field(default_factory=list)
    is_whole: bool = False
    is_feed: bool = False
    withheld: set[str] = field(default_factory=set)  # The ids of drafts.
    error: str | None = None


def moment_of(text: object) -> datetime | None:
    try:
        return read_moment(text) if text else None
    except ValueError:
        return None


def read_xml(data: bytes, *roots: str) -> etree._Element:
    """Entities are left alone, so a document can neither swell nor read a file."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True, remove_comments=True)
    try:
        root = etree.fromstring(data.strip(), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or (name := str(root.tag).rpartition("}")[2]) not in roots:
        raise FetchError(f"the answer is no {roots[0]} document; it may be a web page")
    if f"{name}>".encode() not in data[-2000:] and len(root):  # A stray `&` is worth recovering from; this is not.
        raise FetchError("the XML is cut short")
    return root
