"""Keep a linker from forgetting: on unlabelled articles, it is to go on saying what it says now."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from keste.extraction.document import Document
from keste.extraction.linker.head import FigureScores, WordStates
from keste.extraction.linker.network import LinkerNetwork
from keste.extraction.linker.reading import Reading, sentences_to_read
from keste.types.article import Article

_MOST_FIGURES = 24


@dataclass(frozen=True)
class Rehearsal:
    """The teacher's chances: for each word's tag, for each word being the subject, and for every other choice."""

    reading: Reading
    figures: Tensor
    tags: Tensor
    subject: Tensor
    choices: dict[str, Tensor]

    def losses(self, words: WordStates, scores: FigureScores) -> Iterator[tuple[str, Tensor]]:
        """Divergences, so that a linker that has not moved has none."""
        yield "tags", _divergence(words.tags, self.tags)
        both_ways = torch.stack([scores.subject, torch.zeros_like(scores.subject)], -1)
        yield "subject", _divergence(both_ways, torch.stack([self.subject, 1 - self.subject], -1))
        for name, logits in (scores.spans | scores.choices).items():
            yield name, _divergence(logits, self.choices[name])


@torch.no_grad()
def rehearsals(teacher: LinkerNetwork, articles: Iterable[Article]) -> Iterator[Rehearsal]:
    for document in map(Document, articles):
        if sentences := sentences_to_read(document, teacher.config):
            reading = teacher.read(document, sentences)
            (words,), figures = teacher([reading]), torch.arange(min(len(reading.figures), _MOST_FIGURES))
            scores = teacher.head.score_figures(reading, words, figures)
            choices = {
                name: logits.softmax(-1).half().cpu() for name, logits in (scores.spans | scores.choices).items()
            }
            yield Rehearsal(reading, figures, words.tags.softmax(-1).cpu(), scores.subject.sigmoid().cpu(), choices)


def _divergence(logits: Tensor, chances: Tensor) -> Tensor:
    return functional.kl_div(logits.float().log_softmax(-1), chances.to(logits.device).float(), reduction="sum")
