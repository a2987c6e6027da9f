"""A newspaper on loopback that can be made to misbehave."""

import asyncio
import random
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice

from aiohttp import web

from keste.crawl.demo.newspaper import Newspaper, Story
from keste.crawl.demo.server import sample_stories
from keste.crawl.sources import load_sources
from keste.workflows.crawl.discover import discover_articles
from keste.workflows.crawl.fetch import fetch_pages
from keste.workflows.crawl.gate import gate_articles
from keste.workflows.crawl.parse import parse_pages
from keste.workflows.crawl.shards import plan_shards
from keste.workflows.crawl.verdict import pass_verdict

SAMPLE = sample_stories()


def stories(count, *, hours=20, ending=None, prefix="story"):
    """So many different stories, spread over the hours up to now, newest first."""
    ending = ending or datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=1)
    step = timedelta(seconds=hours * 3600 // count)
    return [
        Story(
            f"{prefix}-{at}",
            model.title,
            f"{model.text}\nБұл {prefix} {at} деп белгіленді.",
            ending - at * step,
            "Қоғам",
            model.markup,
        )
        for at, model in enumerate(islice(cycle(SAMPLE), count))
    ]


def answer(body="", status=200, **headers):
    async def handler(request):
        data = body if isinstance(body, bytes) else body.encode()
        return web.Response(
            body=data, status=status, headers={name.replace("_", "-"): value for name, value in headers.items()}
        )

    return handler


class Site(Newspaper):
    """`overrides` maps a path, or `*` for all, to a handler. A `fault_share` of the other requests go wrong."""

    def __init__(self):
        super().__init__([])
        self.url, self.overrides, self.fault_share = "", {}, 0
        self.seen = []
        self._random = random.Random(0)

    def publish(self, more):
        self.stories |= {story.slug: story for story in more}

    def asked_for(self, start):
        return [path for path, _, _ in self.seen if path.startswith(start)]

    def source(self, **changes):
        quick = {"name": "paper", "home": self.url, "delay_seconds": 0, "backoff_seconds": 0.002}
        egemen = load_sources()["egemen"]
        return type(egemen)(**egemen.model_dump() | quick | changes)

    @web.middleware
    async def _misbehave(self, request, handler):
        self.seen.append((request.path, dict(request.headers), time.monotonic()))
        if override := self.overrides.get(request.path) or self.overrides.get("*"):
            return await override(request)
        if self._random.random() >= self.fault_share:
            return await handler(request)
        fault = self._random.choice([429, 503, "reset", "truncated", "stall"])
        if fault in (429, 503):
            return web.Response(status=fault, headers={"Retry-After": "0"})
        if fault == "truncated":
            whole = (await handler(request)).body or b"none"
            request.transport.write(
                b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(whole), whole[: len(whole) // 2])
            )
        if fault == "stall":
            await asyncio.sleep(3)
        if request.transport:
            request.transport.abort()
        return web.Response()

    @contextmanager
    def serving(self):
        application = web.Application(middlewares=[self._misbehave])
        application.add_routes(self.routes())
        loop, runner = asyncio.new_event_loop(), web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield self
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()


def crawl_all(run, backfill=None, shard_size=2000):
    """What `keste_crawl` does, without Airflow. Returns how many articles were stored."""
    discover_articles(run, backfill)
    shards = plan_shards(run, shard_size, 1024)
    for step in (fetch_pages, parse_pages):
        for shard in shards:
            step(run, shard)
    stored = gate_articles(run)
    pass_verdict([run])
    return stored
