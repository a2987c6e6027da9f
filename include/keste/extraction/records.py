"""Flatten an extraction into one record a fact."""

from keste.extraction.document import Document
from keste.extraction.tables.cells import Cell, fact_cells
from keste.kazakh.places import place_name
from keste.types.article import Article
from keste.types.record import FactRecord
from keste.types.table import Extraction

_SENTENCE_REACH = 400  # characters on either side of the figure


def fact_records(article: Article, extraction: Extraction) -> list[FactRecord]:
    if not extraction.facts:
        return []
    document = Document(article)
    titles = {
        source: t.title for t in extraction.tables if t.title for row in t.sources for cell in row for source in cell
    }
    records = []
    for fact in extraction.facts:
        cells, value = fact_cells(document, fact), fact.value
        place = fact.place
        sentence, (start, end) = document.sentence_of(place), document.range(place)
        records.append(
            FactRecord(
                article_id=article.id,
                source=article.source,
                published=article.published,
                sector=fact.sector,
                subject=cells.subject.text,
                event=_text(cells.event),
                value=_text(cells.value),
                number=value.number if value else None,
                high=value.high if value else None,
                bound=value.bound if value else None,
                unit=value.unit if value else None,
                kind=fact.kind,
                status=fact.status,
                period=document.cleaned(fact.period) if fact.period else None,
                period_iso=fact.period.iso if fact.period else None,
                scope=_text(cells.scope),
                place=place_name(document.cleaned(fact.scope)) if fact.scope else None,
                table_title=titles.get((place.start, place.end)),
                sentence=document.text[
                    max(sentence.start, start - _SENTENCE_REACH) : min(sentence.end, end + _SENTENCE_REACH)
                ],
                start=place.start,
                end=place.end,
                title=article.title,
                url=article.url,
                confidence=fact.confidence,
            )
        )
    return records


def _text(cell: Cell) -> str | None:
    return cell.text if cell else None
