"""A fact as one flat row, for exports, the database and the quality gate."""

from dataclasses import dataclass, fields
from datetime import date


@dataclass(frozen=True)
class FactRecord:
    """Texts are as tables show them. `place` is the scope's one name. `start` and `end` are the figure's offsets."""

    article_id: str
    source: str | None
    published: date | None
    sector: str
    subject: str
    event: str | None
    value: str | None
    number: float | None
    high: float | None
    bound: str | None
    unit: str | None
    kind: str
    status: str
    period: str | None
    period_iso: str | None
    scope: str | None
    place: str | None
    table_title: str | None
    sentence: str
    start: int
    end: int
    title: str | None
    url: str | None
    confidence: float | None


RECORD_FIELDS = tuple(field.name for field in fields(FactRecord))
