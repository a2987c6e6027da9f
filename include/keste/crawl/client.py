"""A polite HTTP client for one source: robots.txt, a steady rate, backoff, and no other host."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

import aiohttp
from protego import Protego
from yarl import URL

from keste import sample
from keste.crawl.addresses import own_address
from keste.crawl.contact import AGENT, user_agent
from keste.crawl.sources import Source
from keste.crawl.transport import FetchError, Response, request
from keste.errors import CrawlError

MOST_PAGE_BYTES = 8 * 2**20
_MOST_REDIRECTS = 5
_LONGEST_PAUSE = 900  # seconds
_FAILURES_FOR_OUTAGE = 5
_PASSING = frozenset({408, 425, 429})

# Takes a host, the seconds until it may be asked again, and the gap to leave after. Returns the seconds to wait.
Pace = Callable[[str, float, float], float]


class DisallowedError(FetchError):
    pass


@dataclass(frozen=True)
class Request:
    """A line of the ledger. `status` is None where no answer came."""

    url: str
    status: int | None
    tries: int
    error: str | None
    ended_at: datetime


class Client:
    def __init__(self, source: Source, session: aiohttp.ClientSession, pace: Pace) -> None:
        self.source = source
        self.requests: list[Request] = []
        self._session, self._pace = session, pace
        self._robots: dict[URL, Protego] = {}
        self._robots_lock, self._turn_lock = asyncio.Lock(), asyncio.Lock()
        self._delay = source.delay_seconds
        self._paused_until = 0.0
        self._answers = self._failures_in_a_row = 0

    async def get(
        self, url: URL, headers: Mapping[str, str] | None = None, most_bytes: int = MOST_PAGE_BYTES
    ) -> Response:
        """A 200 or 304 answer. Raises FetchError for this address, or CrawlError where the whole crawl must stop."""
        response = await self._follow(url, headers or {}, most_bytes, obey_robots=True)
        if response.status not in (200, 304):
            raise FetchError(f"HTTP {response.status}")
        return response

    async def robots(self, origin: URL) -> Protego:
        """By RFC 9309, a robots.txt that is missing allows everything, and one that cannot be reached, nothing."""
        async with self._robots_lock:
            if origin not in self._robots:
                try:
                    response = await self._follow(origin / "robots.txt", {}, MOST_PAGE_BYTES, obey_robots=False)
                except FetchError as error:
                    raise self._outage(f"robots.txt: {error}") from error
                rules = Protego.parse(response.body.decode("utf-8-sig", "replace") if response.status == 200 else "")
                self._robots[origin] = rules
                self._delay = max(self._delay, rules.crawl_delay(AGENT) or 0)
        return self._robots[origin]

    async def _follow(self, url: URL, headers: Mapping[str, str], most_bytes: int, *, obey_robots: bool) -> Response:
        for _ in range(_MOST_REDIRECTS + 1):
            if obey_robots and not (await self.robots(url.origin())).can_fetch(str(url), AGENT):
                raise DisallowedError("robots.txt does not allow it")
            response = await self._retried(url, headers, most_bytes)
            if response.status not in (301, 302, 303, 307, 308):
                return response
            location = response.headers.get("Location", "")
            if not (following := own_address(self.source, location, url)):
                raise FetchError(f"it redirects off the source's hosts, to {location[:200]!a}")
            url = following
        raise FetchError(f"more than {_MOST_REDIRECTS} redirects")

    async def _retried(self, url: URL, headers: Mapping[str, str], most_bytes: int) -> Response:
        status, tries, answers = None, 0, self._answers
        fault: str | None = "interrupted"
        try:
            for tries in range(1, self.source.tries + 1):
                if tries > 1:
                    await asyncio.sleep(self.source.backoff_seconds * 2 ** (tries - 2) * random.uniform(0.5, 1.5))
                await self._turn()
                try:
                    response = await request(self._session, url, headers, most_bytes)
                except (aiohttp.ClientError, TimeoutError) as error:
                    status, fault = None, f"{type(error).__name__} {error}".strip()
                    continue
                status = response.status
                if status < 500 and status not in _PASSING:
                    self._answers, self._failures_in_a_row, fault = self._answers + 1, 0, None
                    return response
                fault = f"HTTP {status}"
                self._pause(response.retry_after)
        except (FetchError, CrawlError) as error:
            fault = str(error)
            raise
        finally:
            self.requests.append(Request(str(url), status, tries, fault, datetime.now(UTC)))
        self._failures_in_a_row += answers == self._answers  # If others were answered meanwhile, the site is up.
        if self._failures_in_a_row >= _FAILURES_FOR_OUTAGE:
            raise self._outage(fault)
        raise FetchError(f"{fault}, after {tries} tries")

    async def _turn(self) -> None:
        if self._delay:
            async with self._turn_lock:  # One turn booked at a time, so that a pause holds for all the rest.
                await asyncio.sleep(self._pace(self._host, 0, self._delay))
                await self._sit_out_pause()
        await self._sit_out_pause()

    async def _sit_out_pause(self) -> None:
        while (left := self._paused_until - time.monotonic()) > 0:
            await asyncio.sleep(left)

    def _pause(self, seconds: float) -> None:
        if seconds > _LONGEST_PAUSE:
            raise CrawlError(f"{self._host} asks for a pause of {seconds:.0f} seconds. Run the crawl again after it")
        if seconds > 0:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)
            self._pace(self._host, seconds, 0)

    @property
    def _host(self) -> str:
        return min(self.source.hosts - set(self.source.other_hosts), key=len)

    def _outage(self, fault: str | None) -> CrawlError:
        return CrawlError(
            f"{self._host} is not answering ({fault}). If it is down, the next run catches up by itself; "
            "if not, check this worker's network"
        )


def unshared_pace(host: str, not_before: float, gap: float) -> float:
    """For a client that has no store to share its turns through."""
    return gap


@asynccontextmanager
async def open_client(source: Source, contact: str | None, pace: Pace = unshared_pace) -> AsyncIterator[Client]:
    headers = {"User-Agent": user_agent(source, contact), "Accept-Language": "kk"}
    async with AsyncExitStack() as stack:
        resolver = None
        if source.name == sample.SOURCE:
            from keste.crawl.demo.server import serving_demo

            resolver = await stack.enter_async_context(serving_demo())
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=resolver),
            headers=headers,
            timeout=aiohttp.ClientTimeout(total=source.timeout_seconds),
        )
        yield Client(source, await stack.enter_async_context(session), pace)
