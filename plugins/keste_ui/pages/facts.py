"""Search the facts, export them, and read an article beside its tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from tempfile import TemporaryFile
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from keste.batching import batched
from keste.describe.describer import describe_sheet
from keste.extraction.tables.sheet import Sheet
from keste.formats.spreadsheets import csv_lines, fact_rows
from keste.kazakh.dates import read_date
from keste.store.articles import load_articles, stored_sources
from keste.store.facts import FactFilter, StoredFact, facts_at, find_matches
from keste.store.reviews import reviews_of
from keste.types.fact import SECTORS, STATUSES, UNITS, read_confidence
from keste.workflows.ask import ask_tables, serving_reader, sources_of
from keste.workflows.ask_store import ask_store
from keste.workflows.export import EXPORTERS, stored_facts, with_tables
from keste_ui import charts
from keste_ui.rendering import PRIVATE, attachment, page
from keste_ui.storage import OpenStore

router = APIRouter()

_PAGE_SIZE = 50
_MOST_COUNTED = 5000
_MOST_POINTS = 500
_LONGEST_FIELD = 200
_MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


def _filter(request: Request) -> FactFilter:
    """A form sends its empty fields too."""
    given: dict[str, Any] = {
        f.name: value for f in fields(FactFilter) if (value := request.query_params.get(f.name, "").strip())
    }
    if any(len(value) > _LONGEST_FIELD or "\x00" in value for value in given.values()):
        raise HTTPException(400, f"A field may hold up to {_LONGEST_FIELD} characters of text.")
    try:
        given.update({name: read_date(given[name]) for name in ("since", "until") if name in given})
        given.update({"confidence": read_confidence(given["confidence"])} if "confidence" in given else {})
    except ValueError as error:
        raise HTTPException(400, f"Sorry: {error}.") from error
    return FactFilter(**given)


Wanted = Annotated[FactFilter, Depends(_filter)]


@router.get("/facts")
def search(request: Request, store: OpenStore, wanted: Wanted, start: int = 0, question: str = "") -> Response:
    answered = ask_store(store, serving_reader(store), question, wanted) if question else None
    with store.database.reading() as connection:
        matches = find_matches(connection, wanted, _MOST_COUNTED)
        total, days = len(matches), Counter(day for match in matches if (day := match.published))
        start = min(max(start, 0), max(total - 1, 0))
        found = facts_at(connection, matches[start : start + _PAGE_SIZE])
        # Values share an axis only where they share a unit.
        plotted = _points(facts_at(connection, matches[:_MOST_POINTS])) if wanted.unit else None
        choices = {"sector": SECTORS, "unit": UNITS, "status": STATUSES, "source": stored_sources(connection)}
    return page(
        request,
        "facts.html",
        wanted=wanted,
        filters=vars(wanted),
        query=urlencode({name: value for name, value in vars(wanted).items() if value}),
        choices=choices,
        found=found,
        total=total,
        has_more=total == _MOST_COUNTED,
        start=start,
        page_size=_PAGE_SIZE,
        undated=total - sum(days.values()),
        counts=charts.bars(days) if days else None,
        values=plotted,
        question=question,
        answered=answered,
        sources=sources_of(answered) if answered else (),
    )


@router.get("/facts.{extension}")
def export(store: OpenStore, wanted: Wanted, extension: Literal["csv", "xlsx"]) -> Response:
    """A CSV file streams, and a failure on the way breaks the download. A workbook is a zip, and is made first."""

    def chunks() -> Iterator[bytes]:
        if extension == "csv":
            pieces = map(b"".join, batched(csv_lines(fact_rows(f.record for f in stored_facts(store, wanted))), 500))
            first = next(pieces)
            yield from (b"", first)
            yield from pieces
            return
        with TemporaryFile() as file:
            EXPORTERS[extension](stored_facts(store, wanted), file)
            file.seek(0)
            yield b""
            yield from iter(lambda: file.read(2**16), b"")

    next(content := chunks())  # A store that cannot be reached is an error page.
    return StreamingResponse(
        content, media_type=_MEDIA_TYPES[extension], headers=PRIVATE | attachment(f"keste-facts.{extension}")
    )


@router.get("/articles/{key}")
def article(request: Request, store: OpenStore, key: str, question: str = "") -> Response:
    with store.database.reading() as connection:
        found = load_articles(connection, [key]) if key.isalnum() else []
        reviewers = sorted({review.author for stored in found for review in reviews_of(connection, stored.key)})
    if not found:
        raise HTTPException(404, "There is no such article. It may have been removed.")
    result = with_tables(store, found[0])
    tables = result.extraction.tables
    answered = ask_tables(serving_reader(store), question, tables) if question else None
    return page(
        request,
        "article.html",
        stored=found[0],
        result=result,
        reviewers=reviewers,
        summaries=[describe_sheet(Sheet(table, "kk")) for table in tables],
        question=question,
        answered=answered,
        sources=sources_of(answered, result.article) if answered else (),
    )


def _points(found: list[StoredFact]) -> charts.Chart | None:
    values = [
        (record.published, record.number, f"{record.subject}: {record.value}", record.status)
        for record in (fact.record for fact in found)
        if record.published and record.number is not None and record.kind == "level"
    ]
    return charts.points(values) if values else None
