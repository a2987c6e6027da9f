"""How the crawl has been going."""

from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from keste import sample
from keste.kazakh.dates import today
from keste.store.crawls import articles_a_day
from keste.store.health import crawled_sources, gate_results, latest_crawls, newest_article
from keste.store.overview import stopped_articles
from keste_ui import charts
from keste_ui.rendering import page
from keste_ui.storage import OpenStore

router = APIRouter()

_DAYS = 30
_NIGHTS_SHOWN = 14
_STOPPED_SHOWN = 50
_OVERDUE = timedelta(hours=30)


@router.get("/health")
def health(request: Request, store: OpenStore) -> Response:
    with store.database.reading() as connection:
        names = crawled_sources(connection)
        sources = [_source(connection, name) for name in names if name != sample.SOURCE or len(names) == 1]
        stopped = stopped_articles(connection, _STOPPED_SHOWN)
        gates = gate_results(connection, datetime.now(UTC) - timedelta(_DAYS))
    return page(request, "health.html", sources=sources, stopped=stopped, gates=gates, days=_DAYS)


def _source(connection: Connection, name: str) -> dict[str, object]:
    nights, newest = latest_crawls(connection, name, _NIGHTS_SHOWN), newest_article(connection, name)
    last = today() if not newest or (today() - newest).days < _DAYS else newest
    first = last - timedelta(_DAYS)
    counts = articles_a_day(connection, name, first)
    return {
        "name": name,
        "nights": nights,
        "is_overdue": datetime.now(UTC) - nights[0].crawl.started_at > _OVERDUE,
        "newest": newest,
        "age": newest and (today() - newest).days,
        "chart": charts.bars(counts, first, last) if counts else None,
    }
