"""How the crawler names itself."""

from importlib.metadata import version

from keste.crawl.sources import Source
from keste.errors import InputError

AGENT = "Keste"
_LOOPBACK = ("127.0.0.1", "::1", "localhost", "demo.localhost")


def user_agent(source: Source, contact: str | None) -> str:
    """A real site is crawled only by somebody whom its owner can reach."""
    if not contact and source.root.host not in _LOOPBACK:
        raise InputError(
            f"set KESTE_CONTACT to your e-mail or web address before crawling {source.root.host}: "
            "it goes in the User-Agent, so that the site's owner can reach you"
        )
    if contact and not (contact.isascii() and contact.isprintable()):
        raise InputError("KESTE_CONTACT must be one line of ASCII, such as an e-mail address")
    return f"{AGENT}/{version('keste')}" + (f" (+{contact})" if contact else "")
