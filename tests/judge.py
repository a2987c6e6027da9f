"""A stand-in for an OpenAI-compatible server."""

import json
from contextlib import contextmanager

from aiohttp import web

from keste.settings import ServerSettings
from tests.site import Site


@contextmanager
def mock_judge(rate):
    """`rate` takes a candidate's Markdown, and gives its rating. Yields the settings and the requests."""
    requests = []

    async def complete(request):
        requests.append(await request.json() | {"key": request.headers["Authorization"]})
        candidates = json.loads(requests[-1]["messages"][1]["content"])["candidates"]
        ratings = {
            letter: dict.fromkeys(("fact_checking", "trends", "workflow"), rate(text))
            for letter, text in candidates.items()
        }
        return web.json_response({"choices": [{"message": {"role": "assistant", "content": json.dumps(ratings)}}]})

    with Site().serving() as server:
        server.overrides["/v1/chat/completions"] = complete
        yield ServerSettings(f"{server.url}/v1", "editor"), requests
