"""The linker's loss."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from keste.extraction.linker.config import LONGEST_SPAN
from keste.extraction.linker.head import IMPOSSIBLE, FigureScores, WordStates
from keste.extraction.linker.network import LinkerNetwork
from keste.training.linker_examples import FactExample, FactTarget, TagExample
from keste.training.loop import Objective
from keste.training.rehearsal import Rehearsal

Example = FactExample | TagExample | Rehearsal

_WEIGHTS = {"is_fact": 1.5, "subject": 0.5, "status": 0.7, "kind": 0.7, "sector": 0.4, "tags": 0.08}


class LinkerLoss(Objective):
    def __init__(self, network: LinkerNetwork) -> None:
        super().__init__()
        self.network = network

    def loss(self, examples: Sequence[Sequence[Example]]) -> Tensor:
        """Each of the loop's examples is a bundle."""
        bundled = [example for bundle in examples for example in bundle]
        states = self.network([example.reading for example in bundled])
        return torch.stack(list(map(self._of_example, bundled, states))).sum() / len(examples)

    def _of_example(self, example: Example, words: WordStates) -> Tensor:
        if isinstance(example, FactExample):
            return self._facts(example, words)
        if isinstance(example, TagExample):
            return _loss("tags", words.tags, example.tags)
        scores = self.network.head.score_figures(example.reading, words, example.figures)
        losses = [_WEIGHTS.get(name, 1) * loss for name, loss in example.losses(words, scores)]
        return torch.stack(losses).sum() / math.sqrt(len(example.figures) + 2)

    def _facts(self, example: FactExample, words: WordStates) -> Tensor:
        figures = [*example.facts, *example.rejected]
        scores = self.network.head.score_figures(example.reading, words, torch.tensor(figures))
        loss = _loss("is_fact", scores.choices["is_fact"], torch.arange(len(figures)) < len(example.facts))
        if targets := list(example.facts.values()):
            loss = loss + _subject_loss(scores, targets) + sum(_span_loss(scores, f, targets) for f in scores.spans)
            for name in targets[0].choices:
                loss = loss + _loss(name, scores.choices[name], torch.tensor([t.choices[name] for t in targets]))
        # Scores are averaged over articles, so one long list of figures must not outweigh ten short reports.
        return loss / math.sqrt(len(figures) + 2)


def _loss(name: str, logits: Tensor, right: Tensor) -> Tensor:
    return _WEIGHTS[name] * functional.cross_entropy(
        logits[: len(right)], right.long().to(logits.device), reduction="sum"
    )


def _subject_loss(scores: FigureScores, targets: list[FactTarget]) -> Tensor:
    logits, right = scores.subject[: len(targets)], []
    for view, target in zip(scores.view, targets, strict=False):
        pieces = target.subject
        words = [word for piece in pieces for word in piece], [p[0] for p in pieces], [p[-1] for p in pieces]
        right.append(torch.stack([torch.isin(view, torch.tensor(each, dtype=torch.long)) for each in words], -1))
    losses = functional.binary_cross_entropy_with_logits(logits, torch.stack(right).to(logits), reduction="none")
    return _WEIGHTS["subject"] * (losses[..., 0].sum() + losses[..., 1:].sum() / 2)


def _span_loss(scores: FigureScores, field: str, targets: list[FactTarget]) -> Tensor:
    """The chance of any right answer. A field whose answers are all out of view is passed over."""
    chances = scores.spans[field][: len(targets)].log_softmax(-1)
    is_right = torch.zeros(chances.shape, dtype=torch.bool)
    for row, target in enumerate(targets):
        answers = target.spans[field]
        is_right[row, 0] = answers is None
        places = {word: place for place, word in enumerate(scores.view[row].tolist())}
        for words in answers or ():
            if words and words[0] in places and len(words) <= LONGEST_SPAN:
                is_right[row, 1 + places[words[0]] * LONGEST_SPAN + len(words) - 1] = True
    right = chances.masked_fill(~is_right.to(chances.device), IMPOSSIBLE).logsumexp(-1)
    return -right[right > IMPOSSIBLE / 2].sum()
