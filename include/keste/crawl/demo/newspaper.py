"""The demo newspaper's pages: both generations of markup, sitemaps, a feed and a JSON list."""

import gzip
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime

from aiohttp import web
from jinja2 import Environment, PackageLoader

from keste.kazakh import lexicon

_FEED_ITEMS = 50
_SITEMAP_ITEMS = 1000
_TEMPLATES = Environment(loader=PackageLoader("keste.crawl.demo"), autoescape=True, trim_blocks=True)
_TEMPLATES.globals.update(months=lexicon.load("time")["months"], rfc_2822=format_datetime)


@dataclass(frozen=True)
class Story:
    slug: str
    title: str
    text: str
    published: datetime
    category: str = ""
    markup: str = "next"
    modified: datetime | None = None
    status: str = "PUBLISHED"


class Newspaper:
    def __init__(self, stories: Iterable[Story]) -> None:
        self.stories = {story.slug: story for story in stories}
        self.robots = "User-agent: *\nDisallow: /admin/\n"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/robots.txt", self._robots),
            web.get("/sitemap.xml", self._sitemap_index),
            web.get(r"/sitemap-{part:\d+}.xml.gz", self._sitemap),
            web.get("/rss", self._feed),
            web.get("/api/news", self._listing),
            web.get("/news/{slug}", self._article),
        ]

    def _newest_first(self, *, with_drafts: bool = False) -> list[Story]:
        stories = (story for story in self.stories.values() if with_drafts or story.status == "PUBLISHED")
        return sorted(stories, key=lambda story: story.published, reverse=True)

    def _parts(self) -> list[list[Story]]:
        stories = self._newest_first()
        return [stories[at : at + _SITEMAP_ITEMS] for at in range(0, len(stories), _SITEMAP_ITEMS)]

    async def _robots(self, request: web.Request) -> web.Response:
        return web.Response(text=self.robots)

    async def _sitemap_index(self, request: web.Request) -> web.Response:
        changed = [max(story.modified or story.published for story in part) for part in self._parts()]
        return web.Response(text=_render("sitemap_index.xml", request, changed=changed), content_type="application/xml")

    async def _sitemap(self, request: web.Request) -> web.Response:
        xml = _render("sitemap.xml", request, stories=self._parts()[int(request.match_info["part"])])
        return web.Response(body=gzip.compress(xml.encode()), content_type="application/gzip")

    async def _feed(self, request: web.Request) -> web.Response:
        xml = _render("feed.xml", request, stories=self._newest_first()[:_FEED_ITEMS])
        return web.Response(text=xml, content_type="application/rss+xml")

    async def _listing(self, request: web.Request) -> web.Response:
        skip, limit = int(request.query["skip"]), int(request.query["limit"])
        items = [
            {
                "slug": story.slug,
                "status": story.status,
                "publishedAt": story.published.isoformat(),
                "titleKk": story.title,
            }
            for story in self._newest_first(with_drafts=True)[skip : skip + limit]
        ]
        return web.json_response({"data": items})

    async def _article(self, request: web.Request) -> web.Response:
        if not (story := self.stories.get(request.match_info["slug"])):
            raise web.HTTPNotFound
        headers = {"ETag": f'"{zlib.crc32((story.markup + story.title + story.text).encode())}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return web.Response(text=self.page(story, request), content_type="text/html", headers=headers)

    def page(self, story: Story, request: web.Request) -> str:
        return _render(f"{story.markup}.html", request, story=story)


def _render(template: str, request: web.Request, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(root=request.url.origin(), **values)
