"""Stage 2: an article as cleaned sentences, each with its figures and periods."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from keste.caching import digest
from keste.extraction.ablations import Ablation
from keste.kazakh.cleaning import as_given, clean
from keste.kazakh.figure import Figure
from keste.kazakh.grammar import find_figures
from keste.kazakh.periods import find_periods
from keste.kazakh.sentences import Range, find_teasers, split_at_stops, split_sentences, split_words
from keste.types.article import Article
from keste.types.fact import Span, Value


@dataclass(frozen=True)
class Sentence:
    """All offsets here count in the document's cleaned text."""

    index: int
    start: int
    text: str
    is_teaser: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return find_figures(self.text, self.start)

    @cached_property
    def periods(self) -> list[Range]:
        return self._placed(find_periods(self.text))

    @cached_property
    def words(self) -> list[Range]:
        return self._placed(split_words(self.text))

    def _placed(self, ranges: list[Range]) -> list[Range]:
        return [(start + self.start, end + self.start) for start, end in ranges]


class Document:
    def __init__(self, article: Article, ablation: Ablation | None = None) -> None:
        self.article = article
        self._clean = (as_given if ablation == "no_normalisation" else clean)(article.text)
        self.text = self._clean.text
        ranges = (split_at_stops if ablation == "plain_sentences" else split_sentences)(self.text)
        teasers = find_teasers(self.text, ranges)
        self.sentences = [
            Sentence(at, start, self.text[start:end], at in teasers) for at, (start, end) in enumerate(ranges)
        ]

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for sentence in self.sentences for figure in sentence.figures]

    @cached_property
    def digest(self) -> str:
        return digest(self.article.text)

    def span(self, start: int, end: int) -> Span:
        """A range of the cleaned text as a quotation from the original."""
        start, end = self._clean.to_original(start, end)
        return Span(self.article.text[start:end], start, end)

    def value(self, figure: Figure, *, is_fall: bool = False) -> Value:
        """The size of a fall has no sign: `(-3%)` is a fall of 3%."""
        ends = [number for number in (figure.number, figure.high) if number is not None]
        low, *high = (
            int(n) if n == n.to_integral_value() else float(n) for n in (sorted(map(abs, ends)) if is_fall else ends)
        )
        span = self.span(figure.start, figure.end)
        return Value(span.text, span.start, span.end, low, high[0] if high else None, figure.bound, figure.unit)

    def range(self, span: Span) -> Range:
        """Where a quotation from the original stands in the cleaned text."""
        return self._clean.to_clean(span.start, span.end)

    def cleaned(self, span: Span) -> str:
        return self.text[slice(*self.range(span))]

    def sentence_at(self, position: int) -> Sentence:
        return self.sentences[max(0, bisect_right(self.sentences, position, key=lambda s: s.start) - 1)]

    def sentence_of(self, span: Span) -> Sentence:
        return self.sentence_at(self.range(span)[0])

    def figure_of(self, span: Span) -> Figure | None:
        start, end = self.range(span)
        figures = self.sentence_at(start).figures
        at = bisect_right(figures, start, key=lambda figure: figure.end)
        return figures[at] if at < len(figures) and figures[at].start < end else None

    def figure_at(self, position: int) -> Figure | None:
        """The figure at a place in the original."""
        return self.figure_of(Span("", position, position + 1))
