"""The one training loop, on transformers' Trainer."""

from collections.abc import Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import nn
from transformers import Trainer, TrainingArguments


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    batch_size: int
    warm_up_share: float = 0.06
    weight_decay: float = 0.01
    seed: int = 42


def fit(objective: nn.Module, examples: Sequence[object], schedule: Schedule) -> list[float]:
    """Take the examples once, in the order given, and return the loss curve.

    `objective(examples=batch)` returns `{"loss": ...}`.
    """
    with TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            output_dir=scratch,
            num_train_epochs=1,
            train_sampling_strategy="sequential",
            per_device_train_batch_size=schedule.batch_size,
            learning_rate=schedule.learning_rate,
            warmup_steps=schedule.warm_up_share,
            weight_decay=schedule.weight_decay,
            seed=schedule.seed,
            logging_steps=0.025,
            save_strategy="no",
            report_to="none",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            bf16=torch.cuda.is_available() and torch.cuda.is_bf16_supported(),
        )
        trainer = Trainer(objective, arguments, data_collator=_as_given, train_dataset=examples)
        trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def _as_given(examples: list[Any]) -> dict[str, Any]:
    return {"examples": examples}
