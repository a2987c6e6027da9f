"""Train a linker from labelled facts and tagged names."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from transformers import set_seed

from keste.errors import InputError
from keste.extraction.linker.config import LinkerConfig
from keste.extraction.linker.network import LinkerNetwork
from keste.training.linker_examples import FactExample, TagExample, fact_example, tag_example
from keste.training.linker_loss import LinkerLoss
from keste.training.loop import Schedule, fit
from keste.types.article import LabelledArticle, TaggedText


@dataclass(frozen=True)
class LinkerRecipe:
    """The head first learns alone on the unchanged encoder, which is cheap; then the adapter joins it."""

    config: LinkerConfig = field(default_factory=LinkerConfig)
    head_epochs: int = 3
    head: Schedule = field(default_factory=lambda: Schedule(learning_rate=2e-3, batch_size=3))
    adapter_epochs: int = 6
    adapter: Schedule = field(default_factory=lambda: Schedule(learning_rate=8e-4, batch_size=4))


def train_linker(
    articles: Sequence[LabelledArticle], names: Sequence[TaggedText], folder: Path, recipe: LinkerRecipe
) -> list[float]:
    """Train a new linker into `folder`, and return its loss curve. The names are shared out over the epochs."""
    set_seed(recipe.adapter.seed)
    network = LinkerNetwork(recipe.config)
    facts = [example for article in articles if (example := fact_example(network, article))]
    if not any(example.facts for example in facts):
        raise InputError("the labelled articles hold no fact with a figure, so there is nothing to learn")
    tags = [tag_example(network, text) for text in names]
    losses = []
    if recipe.head_epochs:
        network.encoder.requires_grad_(False)
        network.encoder.frozen_layers, network.encoder.memo = recipe.config.layers, {}
        losses += fit(LinkerLoss(network), _epochs(facts, tags[::6], recipe.head_epochs), recipe.head)
    adapted = network.add_adapter()
    network.encoder.frozen_layers, network.encoder.memo = recipe.config.frozen_layers, {}
    if recipe.adapter_epochs:
        losses += fit(LinkerLoss(network), _epochs(facts, tags, recipe.adapter_epochs), recipe.adapter)
    network.save(adapted, folder)
    return losses


def _epochs(facts: list[FactExample], tags: list[TagExample], count: int) -> list[FactExample | TagExample]:
    ordered: list[FactExample | TagExample] = []
    for epoch in range(count):
        examples: list[FactExample | TagExample] = [*facts, *tags[epoch::count]]
        ordered += random.sample(examples, len(examples))
    return ordered
