"""One HTTP request, within limits of size and time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import aiohttp
from yarl import URL

from keste.errors import CrawlError

# An ordinary page behind Cloudflare loads a script from /challenge-platform/ too, so that is no sign.
_CHALLENGE = re.compile(
    rb"<title>\s*(?:Just a moment|Attention Required|DDoS-Guard)|window\._cf_chl_opt", re.IGNORECASE
)


class FetchError(Exception):
    """One address cannot be had. The crawl goes on."""


@dataclass(frozen=True)
class Response:
    url: URL
    status: int
    headers: Mapping[str, str]
    body: bytes
    charset: str | None

    @property
    def retry_after(self) -> float:
        """The seconds that the site asks for, which it may give as a date."""
        asked = self.headers.get("Retry-After", "0").strip()
        try:
            return (
                float(asked)
                if asked.isdecimal()
                else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
            )
        except (ValueError, TypeError):
            return 0


async def request(session: aiohttp.ClientSession, url: URL, headers: Mapping[str, str], most_bytes: int) -> Response:
    """The limit counts unpacked bytes, so that a small compressed body cannot fill the memory."""
    async with session.get(url, headers=headers, allow_redirects=False) as answer:
        body = bytearray()
        async for chunk in answer.content.iter_any():
            body += chunk
            if len(body) > most_bytes:
                raise FetchError(f"the answer is over the limit of {most_bytes >> 20} MiB")
        if answer.headers.get("cf-mitigated") == "challenge" or _CHALLENGE.search(body, 0, 8000):
            raise CrawlError(
                f"{url.host} answered with a challenge page, so the crawl stopped. "
                "Ask the site's owner to let Keste's User-Agent through"
            )
        return Response(url, answer.status, answer.headers, bytes(body), answer.charset)
