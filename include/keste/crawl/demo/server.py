"""Serve the sample articles for as long as a client needs them."""

import json
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from aiohttp import web
from aiohttp.abc import AbstractResolver, ResolveResult

from keste import sample
from keste.crawl.demo.newspaper import Newspaper, Story
from keste.kazakh.dates import ALMATY

_MOVED = 2025  # The year from which the demo has the newer markup.


class _ToLoopback(AbstractResolver):
    """Sends every name to one port, so that the demo's addresses are the same in each run."""

    def __init__(self, port: int) -> None:
        self._port = port

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(hostname=host, host="127.0.0.1", port=self._port, family=socket.AF_INET, proto=0, flags=0)
        ]

    async def close(self) -> None:
        pass


def sample_stories() -> list[Story]:
    stories = []
    for article in map(json.loads, sample.PATH.read_text(encoding="utf-8").splitlines()):
        published = datetime.fromisoformat(article["published"]).replace(hour=9, tzinfo=ALMATY)
        markup = "next" if published.year >= _MOVED else "laravel"
        stories.append(Story(article["id"], article["title"], article["text"], published, article["category"], markup))
    return stories


@asynccontextmanager
async def serving_demo() -> AsyncIterator[AbstractResolver]:
    application = web.Application()
    application.add_routes(Newspaper(sample_stories()).routes())
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield _ToLoopback(runner.addresses[0][1])
    finally:
        await runner.cleanup()
