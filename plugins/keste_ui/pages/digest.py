"""A day's main figures."""

from datetime import date, timedelta

from fastapi import APIRouter, HTTPException, Request, Response

from keste.kazakh.dates import read_date
from keste.store.facts import days_with_facts
from keste.workflows.digest import digest_of
from keste_ui.rendering import PRIVATE, attachment, page
from keste_ui.storage import Name, OpenStore

router = APIRouter()


@router.get("/digest")
def digest(request: Request, store: OpenStore, day: Name = "", download: bool = False) -> Response:
    """Of that day, or of the last one before it that has facts."""
    try:
        wanted = read_date(day) if day else date.max
    except ValueError as error:
        raise HTTPException(400, f"Sorry: {error}.") from error
    with store.database.reading() as connection:
        days = days_with_facts(connection, wanted, 2)
    made = digest_of(store, days[0]) if days else None
    if made and download:
        return Response(
            made.markdown(), media_type="text/markdown", headers=PRIVATE | attachment(f"keste-{made.day}.md")
        )
    return page(request, "digest.html", digest=made, earlier=days[1:] and days[0] - timedelta(1))
