"""Train a LoRA adapter for a language model."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import PreTrainedModel, set_seed

from keste.batching import batched
from keste.errors import InputError
from keste.extraction.generative.backends.loading import ChatTokens, load_base, load_config
from keste.extraction.generative.setup import Generator
from keste.extraction.pretrained import save_adapter
from keste.training.generative_loss import GenerativeLoss, Tokens
from keste.training.hardware import LONGEST_EXAMPLE, fit_to_memory
from keste.training.loop import Phase, Watch, fit
from keste.training.pairs import Pair
from keste.training.presets import Lora, Schedule
from keste.types.curves import Curves

_SORTED_TOGETHER = 16  # batches


@dataclass(frozen=True)
class GenerativeRecipe:
    base: Generator
    schedule: Schedule
    lora: Lora
    processes: int = 1


def train_adapter(
    pairs: Iterable[Pair], validation: Iterable[Pair], folder: Path, recipe: GenerativeRecipe, watch: Watch
) -> Curves:
    config = load_config(recipe.base)
    tokens = ChatTokens(recipe.base, config)
    training, held_out = (_tokenized(tokens, each, watch) for each in (pairs, validation))
    if not training:
        raise InputError("the dataset has no passage to learn from")
    lora, most_tokens = fit_to_memory(config, recipe.lora, max(map(_length, training + held_out)), recipe.processes)
    set_seed(recipe.schedule.seed)
    model = load_base(recipe.base, config)
    adapted = add_adapter(model, lora, recipe.base.revision)
    watch.tell(f"Training on {len(training)} passages of {sum(each.length for each in training):,} tokens in all.")
    phase = plan_phase(training, held_out, recipe.schedule, most_tokens, recipe.processes)
    curves = fit(GenerativeLoss(model), phase, watch)
    if not torch.distributed.is_initialized() or torch.distributed.get_rank() == 0:
        save_adapter(adapted, folder)
    return curves


def add_adapter(model: PreTrainedModel, lora: Lora, revision: str | None = None) -> PeftModel:
    """The paper's seven targets would miss the token mixing of three in four of Qwen3.5's layers."""
    if lora.recomputes:
        model.activation_checkpointing_enable()
    config = LoraConfig(r=lora.rank, lora_alpha=lora.alpha, lora_dropout=lora.dropout, target_modules="all-linear")
    adapted = get_peft_model(model, config, revision=revision)
    assert isinstance(adapted, PeftModel)
    return adapted


def plan_phase(
    training: Sequence[Tokens], held_out: Sequence[Tokens], schedule: Schedule, most_tokens: int, processes: int = 1
) -> Phase:
    """Every step is whole, and is divided into as few passes as the memory allows."""
    share = max(1, min(schedule.batch_size, len(training)) // processes)
    longest = max(each.length for each in (*training, *held_out))
    at_once = max(
        size for size in range(1, share + 1) if share % size == 0 and (size == 1 or size * longest <= most_tokens)
    )
    dice = random.Random(schedule.seed)
    steps = (step for _ in range(schedule.epochs) for step in _epoch(training, share * processes, dice))
    examples = [each for step in steps for each in _weighted(step)]
    validation = _weighted(sorted(held_out, key=_length)) if held_out else []
    return Phase("adapter", examples, replace(schedule, batch_size=share * processes), at_once, processes, validation)


def _epoch(examples: Sequence[Tokens], size: int, dice: random.Random) -> Iterator[list[Tokens]]:
    """Batches of about one length, in random order. The last is filled up with examples that come twice."""
    shuffled = dice.sample(examples, len(examples))
    shuffled += dice.choices(examples, k=-len(examples) % size)
    for near in batched(shuffled, size * _SORTED_TOGETHER):
        batches = list(batched(sorted(near, key=_length), size))
        yield from dice.sample(batches, len(batches))


def _weighted(examples: Sequence[Tokens]) -> list[Tokens]:
    weight = len(examples) / sum(len(each.answer) for each in examples)
    return [replace(each, weight=weight) for each in examples]


def _length(example: Tokens) -> int:
    return example.length


def _tokenized(tokens: ChatTokens, pairs: Iterable[Pair], watch: Watch) -> list[Tokens]:
    """An example is never cut off, since half a table would teach the model to stop early."""
    ids = partial(torch.tensor, dtype=torch.int32)
    examples = [Tokens(ids(tokens.prompt(pair.request)), ids(tokens.answer(pair.answer))) for pair in pairs]
    fitting = [example for example in examples if example.length <= LONGEST_EXAMPLE]
    if len(fitting) < len(examples):
        watch.tell(f"{len(examples) - len(fitting)} passages are over {LONGEST_EXAMPLE} tokens, and are left out.")
    return fitting
