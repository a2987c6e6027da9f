"""Which addresses are a source's own, and which article each one names."""

import string
from urllib.parse import quote, urljoin

from yarl import URL

from keste.crawl.sources import Source
from keste.types.article import TRACKING_PARAMETER

_LONGEST = 2000


def own_address(source: Source, address: str, base: URL | None = None) -> URL | None:
    """The address made absolute, if it is on one of the source's hosts.

    Its quoting is kept: a site that redirects to its own spelling would otherwise send the crawler in a loop.
    """
    try:
        ascii_only = quote(address.strip(), safe=string.punctuation, errors="surrogateescape")
        url = URL(urljoin(str(base or source.root), ascii_only), encoded=True)
        is_own = url.scheme in ("http", "https") and (url.host_port_subcomponent or "").lower() in source.hosts
    except ValueError:
        return None
    return url.with_fragment(None) if is_own and "@" not in url.raw_authority and len(address) < _LONGEST else None


def without_tracking(url: URL) -> URL:
    kept = [
        pair
        for pair in url.raw_query_string.split("&")
        if pair and not TRACKING_PARAMETER.fullmatch(pair.partition("=")[0])
    ]
    return URL(str(url).partition("?")[0] + ("?" if kept else "") + "&".join(kept), encoded=True)


def article_id(source: Source, url: URL) -> str | None:
    """The same id for an article's old, new, AMP and tracking addresses. None for a page that is no article."""
    path = plain_path(url)
    return next((match[1] for pattern in source.articles if (match := pattern.search(path))), None)


def id_at_address(source: Source, address: str) -> str | None:
    url = own_address(source, address) if "://" in address else None
    return article_id(source, url) if url else None


def plain_path(url: URL) -> str:
    query = without_tracking(url).query_string if url.raw_query_string else ""
    return (url.path.rstrip("/") + (f"?{query}" if query else "")).replace("\x00", "")
