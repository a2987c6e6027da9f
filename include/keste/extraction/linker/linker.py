"""Predict with a trained linker."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from keste.extraction.document import Document, Sentence
from keste.extraction.linker.decoding import best_span, best_subject, tagged_names, with_paired_marks, without_next_item
from keste.extraction.linker.head import FigureScores, WordStates, without_names
from keste.extraction.linker.network import LinkerNetwork
from keste.extraction.linker.reading import Reading, sentences_to_read
from keste.extraction.links import Link
from keste.extraction.pretrained import best_device
from keste.kazakh.sectors import sectors_named
from keste.types.fact import KINDS, SECTORS, STATUSES, Entity, Sector, Span, Status

# A missed fact costs an analyst more than a needless row does.
_FACT_CHANCE = 0.3
# A plan shown as a thing that happened misleads more than the reverse.
_REPORTED_CHANCE = 0.6
_NEVER_SURE = 0.002
_FIGURES_AT_ONCE = 64


@dataclass(frozen=True)
class Linked:
    """`entities` are those of the sentences that were read."""

    links: tuple[Link, ...] = ()
    entities: tuple[Entity, ...] = ()


class Linker:
    def __init__(self, folder: Path) -> None:
        self._network = LinkerNetwork.load(folder).to(best_device())
        self._network.quantise()

    @torch.inference_mode()
    def link(self, documents: Sequence[Document], *, whole: bool = False, use_names: bool = True) -> list[Linked]:
        """Read what the figures need, or the `whole` of each document where all its names are wanted."""
        readings = {
            at: self._network.read(document, sentences)
            for at, document in enumerate(documents)
            if (sentences := document.sentences if whole else sentences_to_read(document, self._network.config))
        }
        linked = [Linked()] * len(documents)
        for (at, reading), words in zip(readings.items(), self._network(list(readings.values())), strict=True):
            names = [(_quote(reading, name), kind) for name, kind in tagged_names(words.tags)]
            entities = tuple(Entity(span.text, span.start, span.end, kind) for span, kind in names)
            told = words if use_names else without_names(words)
            linked[at] = Linked(tuple(self._links(reading, told)), entities)
        return linked

    @torch.inference_mode()
    def doubts(self, documents: Sequence[Document]) -> list[float]:
        """For each document, the mean chance that the linker's least sure choice for a figure is wrong."""
        return [self._doubt(document) for document in documents]

    def _doubt(self, document: Document) -> float:
        if not (sentences := sentences_to_read(document, self._network.config)):
            return 0.0
        reading = self._network.read(document, sentences)
        figures = torch.arange(min(len(reading.figures), _FIGURES_AT_ONCE))
        scores = self._network.head.score_figures(reading, self._network([reading])[0], figures)
        is_fact = scores.choices["is_fact"].softmax(-1)[:, 1]
        surest = torch.stack([logits.softmax(-1).amax(-1) for logits in scores.spans.values()]).amin(0)
        return float(1 - torch.maximum(is_fact * surest, 1 - is_fact).mean())

    def _links(self, reading: Reading, words: WordStates) -> Iterator[Link]:
        count = len(reading.figure_words)
        for start in range(0, count, _FIGURES_AT_ONCE):
            figures = range(start, min(start + _FIGURES_AT_ONCE, count))
            scores = self._network.head.score_figures(reading, words, torch.tensor(figures))
            for row, chance in enumerate(scores.choices["is_fact"].softmax(-1)[:, 1].tolist()):
                if chance >= _FACT_CHANCE:
                    link = _link(reading, figures[row], scores, row, chance)
                    yield replace(link, confidence=_confidence(link, self._network.config.calibration))


def _link(reading: Reading, figure: int, scores: FigureScores, row: int, is_fact: float) -> Link:
    view = scores.view[row].tolist()
    first, last = reading.figure_words[figure].tolist()
    spans = {field: best_span(reading, view, logits[row].cpu()) for field, logits in scores.spans.items()}
    event, event_chance = spans["event"]
    subject, f1 = best_subject(reading, view, scores.subject[row].cpu(), range(first, last + 1), event or range(0))
    subject = without_next_item(reading, figure, subject)
    quoted = {name: words and _quote(reading, with_paired_marks(reading, words)) for name, (words, _) in spans.items()}
    pieces = tuple(_quote(reading, with_paired_marks(reading, piece)) for piece in subject)
    sentence = reading.document.sentence_at(reading.figures[figure].start)
    return Link(
        reading.figures[figure],
        pieces,
        event=quoted["event"] or None,
        period=quoted["period"] or None,
        scope=quoted["scope"] or None,
        status=_status(scores.choices["status"][row]),
        kind=KINDS[int(scores.choices["kind"][row].argmax())],
        sector=_sector(scores.choices["sector"][row], sentence, pieces),
        certainties=tuple(torch.tensor([is_fact, f1, event_chance]).logit(_NEVER_SURE).tolist()),
    )


def _confidence(link: Link, calibration: Sequence[float]) -> float:
    odds = sum(weight * certainty for weight, certainty in zip(calibration, (1, *link.certainties), strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)


def _sector(logits: torch.Tensor, sentence: Sentence, subject: Sequence[Span]) -> Sector:
    """The linker has seen few articles on some sectors, so their own words tip a close choice."""
    named = [*sectors_named(sentence.text), *sectors_named(" ".join(piece.text for piece in subject))]
    scores = dict(zip(SECTORS, logits.tolist(), strict=True))
    return max(SECTORS, key=lambda sector: scores[sector] + named.count(sector))


def _status(logits: torch.Tensor) -> Status:
    chances = dict(zip(STATUSES, logits.softmax(-1).tolist(), strict=True))
    return "reported" if chances.pop("reported") >= _REPORTED_CHANCE else max(chances, key=chances.__getitem__)


def _quote(reading: Reading, words: range) -> Span:
    return reading.document.span(reading.words[words[0]][0], reading.words[words[-1]][1])
