"""The extractive engine: the grammar proposes figures, and the linker makes facts of them."""

from collections.abc import Sequence
from pathlib import Path

from keste.extraction.document import Document
from keste.extraction.linker.linker import Link, Linker
from keste.kazakh.change import direction_of, status_of
from keste.kazakh.iso import starts_after
from keste.kazakh.periods import named_years, to_iso
from keste.types.fact import Entity, Fact, Kind, Period, Span


class ExtractiveEngine:
    def __init__(self, weights: Path) -> None:
        self._linker = Linker(weights)

    def find_facts(self, documents: Sequence[Document], *, use_names: bool = True) -> list[list[Fact]]:
        linked = self._linker.link(documents, use_names=use_names)
        return [
            [_fact(document, link) for link in found.links] for document, found in zip(documents, linked, strict=True)
        ]

    def find_names(self, document: Document) -> Sequence[Entity]:
        return self._linker.link([document], whole=True)[0].entities


def _fact(document: Document, link: Link) -> Fact:
    kind, status = _kind(document, link), link.status
    if status == "reported" and link.event:
        status = status_of(document.cleaned(link.event).lower()) or status
    period = _period(document, link.period, future=status != "reported") if link.period else None
    published = document.article.published
    if status == "reported" and published and period and period.iso and starts_after(period.iso, published):
        status = "planned"
    value = document.value(link.figure, is_fall=kind == "down")
    return Fact(value, link.subject, link.event, period, link.scope, status, kind, link.sector)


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
