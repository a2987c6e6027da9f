"""Fetch the pending pages of a shard, and store them raw."""

import asyncio
import gzip
import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from yarl import URL

from keste.batching import batched
from keste.crawl.addresses import article_id
from keste.crawl.client import Client, DisallowedError
from keste.crawl.transport import FetchError, Response
from keste.store.crawls import notes_of
from keste.store.pages import StoredPage, change_pages, keys_in, load_pages
from keste.store.removal import note_objects
from keste.workflows.crawl.run import CrawlRun

log = logging.getLogger(__name__)

_AT_ONCE = 16  # The host's rate holds whatever this is. It lets other pages go on while one waits for its next try.
_SAVE_EVERY = 100  # pages
_SAVE_AFTER = 20  # seconds
_LOG_AFTER = 20  # seconds


def fetch_pages(run: CrawlRun, shard: Sequence[str]) -> Counter[str]:
    """Returns how many pages ended in each state. Once one shard has been stopped, the others ask for nothing."""
    with run.store.database.reading() as connection:
        is_stopped = bool(notes_of(connection, run.run_id, run.source.name, "stop"))
        keys = [] if is_stopped else keys_in(connection, run.source.name, "pending", shard)
    fetcher = _Fetcher(run, keys)
    if keys:
        asyncio.run(fetcher.fetch_all())
        log.info(
            "%s: %s.",
            run.source.name,
            ", ".join(f"{count} {state}" for state, count in fetcher.counts.items()) or "nothing fetched",
        )
    return fetcher.counts


class _Fetcher:
    def __init__(self, run: CrawlRun, keys: list[str]) -> None:
        self.counts: Counter[str] = Counter()
        self._run, self._keys = run, keys
        self._unsaved: dict[str, dict[str, object]] = {}
        self._saved_at = self._logged_at = time.monotonic()

    async def fetch_all(self) -> None:
        waiting = self._pages()
        async with self._run.client() as client:
            workers = [asyncio.create_task(self._work(client, waiting)) for _ in range(_AT_ONCE)]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)
                self._save(client)

    def _pages(self) -> Iterator[StoredPage]:
        for keys in batched(self._keys, 500):
            with self._run.store.database.reading() as connection:
                pages = load_pages(connection, keys)
            yield from (page for page in pages if page.state == "pending")

    async def _work(self, client: Client, waiting: Iterator[StoredPage]) -> None:
        for page in waiting:
            change = await self._fetch(client, page)
            self._unsaved[page.key] = change
            self.counts[str(change["state"])] += 1
            if len(self._unsaved) >= _SAVE_EVERY or time.monotonic() - self._saved_at > _SAVE_AFTER:
                self._save(client)

    async def _fetch(self, client: Client, page: StoredPage) -> dict[str, object]:
        url = URL(page.url, encoded=True)
        # A page that was no good last time is wanted whole, whatever its tag says.
        validators = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified} if not page.nights else {}
        try:
            response = await client.get(url, {name: value for name, value in validators.items() if value})
            if response.status == 304 and page.raw:
                return {"state": "fetched", "fetched_at": datetime.now(UTC)}
            if not response.url.path.strip("/") and not article_id(client.source, response.url):
                raise FetchError("it redirects to the front page")
        except FetchError as error:
            state = "disallowed" if isinstance(error, DisallowedError) else "failed"
            return {"state": state, "reason": str(error), "nights": page.nights + 1}
        return await asyncio.to_thread(self._store, response)

    def _store(self, response: Response) -> dict[str, object]:
        def header(name: str) -> str | None:
            value = response.headers.get(name, "")
            return value if value and value.isascii() and value.isprintable() else None

        return {
            "state": "fetched",
            "fetched_at": datetime.now(UTC),
            "raw": self._run.store.objects.put("pages", gzip.compress(response.body, 1, mtime=0), ".html.gz"),
            "final_url": str(response.url),
            "charset": response.charset if header("Content-Type") else None,
            "etag": header("ETag"),
            "last_modified": header("Last-Modified"),
        }

    def _save(self, client: Client) -> None:
        with self._run.store.database.writing() as connection:
            change_pages(connection, self._unsaved)
            note_objects(
                connection, {key: str(change["raw"]) for key, change in self._unsaved.items() if "raw" in change}
            )
            self._run.save_requests(connection, client)
        self._unsaved, self._saved_at = {}, time.monotonic()
        if self._saved_at - self._logged_at > _LOG_AFTER:
            log.info(
                "%s: %d of this shard's %d pages are done.", client.source.name, self.counts.total(), len(self._keys)
            )
            self._logged_at = self._saved_at
