"""The reader's loss, with the paper's contrastive and adversarial terms (its equations 2 to 5)."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from keste.ask.reader.features import View
from keste.ask.reader.network import ReaderNetwork
from keste.ask.reader.scores import Scores
from keste.kazakh.language import LANGUAGES
from keste.training.loop import Objective
from keste.training.reader_labels import Label
from keste.training.reader_targets import Targets, answering_loss, targets_of
from keste.types.question import Question

_CONTRASTIVE, _ADVERSARIAL, _TEMPERATURE = 0.1, 0.1, 0.1


@dataclass(frozen=True)
class Asked:
    """Some questions on one table. The `rival` is the question, on any table, that BM25 finds nearest to the first."""

    view: View
    questions: Sequence[Question]
    labels: Sequence[Label]
    rival: "Asked | None" = None

    @cached_property
    def targets(self) -> Targets:
        return targets_of(self.labels, self.view.table.sheet.table)


class ReaderLoss(Objective):
    def __init__(self, network: ReaderNetwork, methods: Collection[str] = ()) -> None:
        super().__init__()
        self.network, self._is_contrastive = network, "contrastive" in methods
        layers = nn.Linear(network.size, 64), nn.GELU(), nn.Linear(64, len(LANGUAGES))
        self.discriminator = nn.Sequential(*layers) if "adversarial" in methods else None

    def loss(self, examples: Sequence[Asked]) -> Tensor:
        asked = [*examples, *(each.rival for each in examples if each.rival and self._is_contrastive)]
        heads = zip(*self.network([each.view for each in asked]), strict=True)
        return torch.stack([self._of_head(list(zip(asked, own, strict=True)), len(examples)) for own in heads]).mean()

    def _of_head(self, scored: Sequence[tuple[Asked, Scores]], learned: int) -> Tensor:
        """Those after the `learned` ones are rivals."""
        loss = torch.cat([answering_loss(scores, each.targets) for each, scores in scored[:learned]]).mean()
        if self._is_contrastive:
            loss = loss + _CONTRASTIVE * contrastive_loss(scored)
        if self.discriminator:
            loss = loss + adversarial_loss(self.discriminator, scored)
        return loss


def contrastive_loss(scored: Sequence[tuple[Asked, Scores]]) -> Tensor:
    """The answer cells' mean state is to be nearest to that of the same question in another language."""
    states: list[Tensor] = []
    groups = defaultdict(list)
    for each, scores in scored:
        for at, (question, label) in enumerate(zip(each.questions, each.labels, strict=True)):
            if label.program.cells:
                groups[question.group or question.id].append(len(states))
                states.append(scores.states[at][tuple(zip(*label.program.cells, strict=True))].mean(0))
    pairs = [(one, other) for own in groups.values() for one in own for other in own if one != other]
    if not pairs:
        return scored[0][1].states.new_zeros(())
    vectors = functional.normalize(torch.stack(states), dim=-1)
    likeness = (vectors @ vectors.T / _TEMPERATURE).fill_diagonal_(-torch.inf)
    return -likeness.log_softmax(-1)[tuple(zip(*pairs, strict=True))].mean()


def adversarial_loss(discriminator: nn.Module, scored: Sequence[tuple[Asked, Scores]]) -> Tensor:
    """Both of the paper's stages: the discriminator learns the language, and the encoder to leave it in doubt."""
    known = [
        (s.questions[at], q.lang) for each, s in scored for at, q in enumerate(each.questions) if q.lang in LANGUAGES
    ]
    if not known:
        return scored[0][1].states.new_zeros(())
    states = torch.stack([state for state, _ in known])
    languages = torch.tensor([LANGUAGES.index(language) for _, language in known], device=states.device)
    held = {name: weights.detach() for name, weights in discriminator.named_parameters()}
    guessed = functional_call(discriminator, held, states).log_softmax(-1)
    doubt = functional.kl_div(guessed, torch.full_like(guessed, 1 / len(LANGUAGES)), reduction="batchmean")
    return functional.cross_entropy(discriminator(states.detach()), languages) + _ADVERSARIAL * doubt
