"""The extractive engine: the grammar proposes figures, and the linker makes facts of them."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from keste.extraction.document import Document
from keste.extraction.linker.linker import Link, Linker
from keste.kazakh.change import direction_of
from keste.kazakh.periods import named_years, to_iso
from keste.types.fact import Fact, Kind, Period, Span, Value


class ExtractiveEngine:
    def __init__(self, weights: Path) -> None:
        self._linker = Linker(weights)

    def find_facts(self, documents: Sequence[Document]) -> list[list[Fact]]:
        linked = self._linker.link(documents)
        return [
            [_fact(document, link) for link in found.links] for document, found in zip(documents, linked, strict=True)
        ]


def _fact(document: Document, link: Link) -> Fact:
    figure = link.figure
    span = document.span(figure.start, figure.end)
    high = None if figure.high is None else _plain(figure.high)
    value = Value(span.text, span.start, span.end, _plain(figure.number), high, figure.bound, figure.unit)
    period = link.period and _period(document, link.period, future=link.status != "reported")
    return Fact(value, link.subject, link.event, period, link.scope, link.status, _kind(document, link), link.sector)


def _kind(document: Document, link: Link) -> Kind:
    """The linker says whether the figure is a change. Which way it goes, the verb says more surely."""
    if link.kind == "level" or not link.event:
        return link.kind
    return direction_of(document.cleaned(link.event).lower()) or link.kind


def _period(document: Document, span: Span, *, future: bool) -> Period:
    published, sentence = document.article.published, document.sentence_of(span)
    years = named_years(sentence.text[: document.range(span)[0] - sentence.start], published)
    iso = to_iso(document.cleaned(span), published, year=years[-1] if years else None, future=future)
    return Period(span.text, span.start, span.end, iso)


def _plain(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)
