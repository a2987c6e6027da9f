"""Train a new linker, or go on training one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from transformers import set_seed

from keste.errors import InputError
from keste.extraction.linker.config import LinkerConfig
from keste.extraction.linker.network import LinkerNetwork
from keste.extraction.pretrained import best_device
from keste.training.linker_examples import FactExample, fact_example, tag_example
from keste.training.linker_loss import Example, LinkerLoss
from keste.training.loop import Phase, Watch, fit
from keste.training.presets import Schedule, linker_preset
from keste.training.rehearsal import rehearsals
from keste.types.article import Article, LabelledArticle, TaggedText
from keste.types.curves import Curves

_LONE_SENTENCES = 6  # So many make one example, or a step would learn from a handful of figures.
_FEWEST_TO_BUNDLE = 300  # With fewer examples, it is steps that are short.
_FEWEST_IN_EPOCH = 24  # A handful of corrections is repeated, or the rehearsal would drown it.


@dataclass(frozen=True)
class LinkerRecipe:
    """The head first learns alone on the unchanged encoder, which is cheap; then the adapter joins it."""

    config: LinkerConfig = field(default_factory=LinkerConfig)
    head: Schedule = field(default_factory=lambda: Schedule(2e-3, 3, epochs=3))
    adapter: Schedule = field(default_factory=lambda: linker_preset("default", is_new=True))


def train_linker(
    articles: Sequence[LabelledArticle], names: Sequence[TaggedText], folder: Path, recipe: LinkerRecipe, watch: Watch
) -> Curves:
    """The names are shared out over the epochs."""
    set_seed(recipe.adapter.seed)
    network = LinkerNetwork(recipe.config)
    facts, tags = _examples(network, articles), [tag_example(network, text) for text in names]
    if not any(example.facts for example in facts):
        raise InputError("the labelled articles hold no fact with a figure, so there is nothing to learn")
    network.encoder.requires_grad_(False)
    network.encoder.frozen_layers, network.encoder.memo = recipe.config.layers, {}
    curves = fit(LinkerLoss(network), _phase("head", facts, tags[::6], recipe.head), watch)
    adapted = network.add_adapter()
    network.encoder.frozen_layers, network.encoder.memo = recipe.config.frozen_layers, {}
    curves = curves.then(fit(LinkerLoss(network), _phase("adapter", facts, tags, recipe.adapter), watch))
    network.save(adapted, folder)
    return curves


def retrain_linker(
    start: Path,
    articles: Sequence[LabelledArticle],
    rehearsed: Sequence[Article],
    folder: Path,
    schedule: Schedule,
    watch: Watch,
) -> Curves:
    """Learn the labels on top of a trained linker, which keeps to its own answers on the `rehearsed` articles."""
    set_seed(schedule.seed)
    network, adapted = LinkerNetwork.load_adapted(start, is_trainable=True)
    network.to(best_device()).quantise(for_training=True)
    network.encoder.memo = {}
    facts = _examples(network, articles)
    if not facts:
        raise InputError("the labelled articles hold no figure, so there is nothing to learn")
    kept = list(rehearsals(network, rehearsed))
    watch.tell(f"Learning from {len(facts)} articles, and rehearsing {len(kept)}.")
    repeats = max(1, min(_FEWEST_IN_EPOCH, len(kept)) // len(facts))
    curves = fit(LinkerLoss(network), _phase("adapter", facts * repeats, kept, schedule), watch)
    network.save(adapted, folder)
    return curves


def _examples(network: LinkerNetwork, articles: Sequence[LabelledArticle]) -> list[FactExample]:
    return [example for article in articles if (example := fact_example(network, article))]


def _phase(name: str, each_epoch: Sequence[Example], shared_out: Sequence[Example], schedule: Schedule) -> Phase:
    dice, ordered = random.Random(schedule.seed), []
    for epoch in range(schedule.epochs):
        lone: list[Example] = []
        bundles: list[list[Example]] = []
        for example in dice.sample(examples := [*each_epoch, *shared_out[epoch :: schedule.epochs]], len(examples)):
            if len(example.reading.document.sentences) > 1 or len(examples) < _FEWEST_TO_BUNDLE:
                bundles.append([example])
            elif 0 < len(lone) < _LONE_SENTENCES:
                lone.append(example)
            else:
                bundles.append(lone := [example])
        ordered += bundles
    return Phase(name, ordered, schedule)
