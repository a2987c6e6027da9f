"""From what an engine says of a figure to a fact."""

from dataclasses import dataclass, field, replace

from keste.extraction.currency import implied_currency
from keste.extraction.document import Document
from keste.kazakh.change import direction_of, status_of
from keste.kazakh.figure import Figure
from keste.kazakh.iso import starts_after
from keste.kazakh.periods import named_years, to_iso
from keste.types.fact import Fact, Kind, Period, Sector, Span, Status


@dataclass(frozen=True)
class Link:
    """The linker's `certainties`, as log odds, are that it is a fact, of its subject, and of its event."""

    figure: Figure | None
    subject: tuple[Span, ...]
    event: Span | None
    period: Span | None
    scope: Span | None
    status: Status
    kind: Kind
    sector: Sector
    certainties: tuple[float, ...] = field(default=(), compare=False)
    confidence: float | None = field(default=None, compare=False)


def linked_fact(document: Document, link: Link) -> Fact:
    kind, status = _kind(document, link), link.status
    if status == "reported" and link.event:
        status = status_of(document.cleaned(link.event).lower()) or status
    period = read_period(document, link.period, future=status != "reported") if link.period else None
    published = document.article.published
    if status == "reported" and published and period and period.iso and starts_after(period.iso, published):
        status = "planned"
    value = document.value(link.figure, is_fall=kind == "down") if link.figure else None
    if value and link.figure and (currency := implied_currency(document, link.figure, link.subject, link.event)):
        value = replace(value, unit=currency)
    return Fact(value, link.subject, link.event, period, link.scope, status, kind, link.sector, link.confidence)


def read_period(document: Document, span: Span, *, future: bool) -> Period:
    published, sentence = document.article.published, document.sentence_of(span)
    years = named_years(sentence.text[: document.range(span)[0] - sentence.start], published)
    iso = to_iso(document.cleaned(span), published, year=years[-1] if years else None, future=future)
    return Period(span.text, span.start, span.end, iso)


def _kind(document: Document, link: Link) -> Kind:
    """The engine says whether the figure is a change. Which way it goes, the verb says more surely."""
    if link.kind == "up" and link.figure and link.figure.number < 0:
        return "down"
    if link.kind == "level" or not link.event:
        return link.kind
    return direction_of(document.cleaned(link.event).lower()) or link.kind
