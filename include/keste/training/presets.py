"""The settings of a training run. It imports no model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from keste.errors import InputError

PresetName = Literal["default", "paper", "smoke"]
Target = Literal["linker", "static", "dynamic", "reader", "answerer", "describer"]
PRESETS: tuple[PresetName, ...] = get_args(PresetName)
TARGETS: tuple[Target, ...] = get_args(Target)
ARTICLE_TARGETS, TABLE_TARGETS = TARGETS[:3], TARGETS[3:]
METHODS = {
    "reader": ("mlm", "sql", "adapter_only", "contrastive", "adversarial"),
    "describer": ("blueprints", "translated_blueprints"),
}

SMOKE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DESCRIBER_MODELS = "google/mt5-small", "google/flan-t5-small"  # the paper's, and the one for a smoke run
SMOKE_EXAMPLES = 4


@dataclass(frozen=True)
class Schedule:
    """The rate falls to `final_rate` on a cosine or, with none, to 0 on a line.

    Warm-up is capped at a share of the run, since 200 steps outlast any run on under 2,113 examples.
    """

    learning_rate: float
    batch_size: int
    epochs: int = 1
    final_rate: float | None = None
    warm_up_steps: int = 200
    warm_up_share: float = 0.06
    weight_decay: float = 0.01
    patience: int = 2
    checkpoint_steps: int = 100
    seed: int = 42


@dataclass(frozen=True)
class Lora:
    """It goes on every projection. `recomputes` is gradient checkpointing."""

    rank: int
    alpha: int
    dropout: float
    recomputes: bool


PAPER = Schedule(1e-4, 32, epochs=3, final_rate=1e-6, warm_up_share=0.2), Lora(32, 64, 0.05, recomputes=True)


def generative_preset(name: PresetName, width: int, examples: int) -> tuple[Schedule, Lora]:
    """By default a narrow model takes larger steps, and a small dataset more of them."""
    if name == "paper":
        return PAPER
    rate = min(1e-3, 2e-4 * 2560 / width)
    batch = 8 if examples < 4000 else 16 if examples < 16000 else 32
    schedule, lora = Schedule(rate, batch, epochs=2, final_rate=rate / 100), Lora(16, 32, 0.0, recomputes=False)
    return (replace(schedule, batch_size=2, epochs=1) if name == "smoke" else schedule), lora


def linker_preset(name: PresetName, *, is_new: bool) -> Schedule:
    schedule = Schedule(8e-4, 4, epochs=6) if is_new else Schedule(5e-4, 4, epochs=3)
    return replace(schedule, epochs=1) if name == "smoke" else schedule


def reader_preset(name: PresetName) -> Schedule:
    """A batch is so many tables, each with its questions."""
    return Schedule(4e-4, 4, epochs=1 if name == "smoke" else 2)


def describer_preset(name: PresetName) -> tuple[Schedule, Lora]:
    """The paper's constant rate, batch and epochs."""
    schedule = Schedule(1e-3, 4, epochs=1 if name == "smoke" else 5, final_rate=1e-3, warm_up_steps=0)
    return schedule, Lora(16, 32, 0.0, recomputes=False)


def methods_for(target: Target, preset: PresetName, chosen: Sequence[str] | None) -> tuple[str, ...]:
    """With none chosen, those of the preset. `none` chooses none."""
    known = METHODS.get(target, ())
    if unknown := [method for method in chosen or () if method not in (*known, "none")]:
        raise InputError(f"{target} has no method {unknown[0]!r}; it has: {', '.join(known) or 'none'}")
    if chosen:
        return tuple(method for method in known if method in chosen)
    if target == "reader":  # None of them has been measured to help.
        return known if preset == "paper" else ()
    return known[:1]
