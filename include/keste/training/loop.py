"""The one training loop, on transformers' Trainer."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, PrinterCallback, Trainer, TrainerCallback, TrainingArguments
from transformers.trainer_utils import get_last_checkpoint

from keste.errors import ModelError
from keste.extraction.pretrained import best_dtype
from keste.training.presets import Schedule
from keste.types.curves import Curves


class Objective(nn.Module):
    """A model and its loss. Its state is only what is trained, so a checkpoint is no larger than the adapter."""

    _keys_to_ignore_on_save = None  # Trainer looks here when a checkpoint lacks the frozen weights.

    def loss(self, examples: Sequence[Any]) -> Tensor:
        """The mean over the examples."""
        raise NotImplementedError

    def forward(self, examples: Sequence[Any], return_loss: bool = True) -> dict[str, Tensor]:
        return {"loss": self.loss(examples)}  # By `return_loss` Trainer knows that there is one to validate.

    def state_dict(self, *_: Any, **__: Any) -> dict[str, Tensor]:  # type: ignore[override]
        return {name: weights.detach() for name, weights in self.named_parameters() if weights.requires_grad}


@dataclass(frozen=True)
class Watch:
    """Who hears of progress, and the `folder` whose checkpoints a new process goes on from."""

    tell: Callable[[str], None] = field(default=lambda message: print(message, flush=True))
    folder: Path | None = None
    saved: Callable[[], None] = field(default=lambda: None)


@dataclass(frozen=True)
class Phase:
    """The `examples` of all epochs in order, taken `at_once` at a time by each process."""

    name: str
    examples: Sequence[object]
    schedule: Schedule
    at_once: int | None = None
    processes: int = 1
    validation: Sequence[object] = ()


def fit(objective: Objective, phase: Phase, watch: Watch) -> Curves:
    """With validation, the objective ends with the weights of its best epoch."""
    with ExitStack() as stack:
        folder = (watch.folder or Path(stack.enter_context(TemporaryDirectory()))) / phase.name
        callbacks: list[TrainerCallback] = [_Reporter(watch)]
        if phase.validation:
            callbacks.append(EarlyStoppingCallback(phase.schedule.patience))
        arguments = _arguments(phase, folder)
        trainer = Trainer(objective, arguments, _as_given, phase.examples, phase.validation, callbacks=callbacks)
        trainer.remove_callback(PrinterCallback)
        if last := get_last_checkpoint(str(folder)):
            watch.tell(f"Resuming from step {last.rpartition('-')[2]}.")
        trainer.train(resume_from_checkpoint=last)
        if best := trainer.state.best_global_step:
            objective.load_state_dict(load_file(folder / f"checkpoint-{best}" / "model.safetensors"), strict=False)
    history = trainer.state.log_history
    return Curves(*([(int(e["step"]), e[name]) for e in history if name in e] for name in ("loss", "eval_loss")))


def _arguments(phase: Phase, folder: Path) -> TrainingArguments:
    schedule, at_once = phase.schedule, phase.at_once or phase.schedule.batch_size
    steps = math.ceil(len(phase.examples) / schedule.batch_size)
    is_cosine = schedule.final_rate is not None
    return TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        per_device_train_batch_size=at_once,
        per_device_eval_batch_size=at_once,
        gradient_accumulation_steps=schedule.batch_size // (at_once * phase.processes),
        optim="adamw_torch_fused",
        learning_rate=schedule.learning_rate,
        lr_scheduler_type="cosine_with_min_lr" if is_cosine else "linear",
        lr_scheduler_kwargs={"min_lr": schedule.final_rate} if is_cosine else {},
        warmup_steps=min(schedule.warm_up_steps, math.ceil(schedule.warm_up_share * steps)),
        weight_decay=schedule.weight_decay,
        seed=schedule.seed,
        bf16=best_dtype() == torch.bfloat16,
        use_cpu=not torch.cuda.is_available(),
        eval_strategy="steps" if phase.validation else "no",
        eval_steps=math.ceil(steps / schedule.epochs),
        metric_for_best_model="loss" if phase.validation else None,
        prediction_loss_only=True,
        save_steps=schedule.checkpoint_steps,
        save_total_limit=1,  # The best one is kept too.
        restore_callback_states_from_checkpoint=True,
        logging_steps=math.ceil(steps / 40),
        logging_nan_inf_filter=False,
        log_level="error",
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        ddp_find_unused_parameters=False,
    )


class _Reporter(TrainerCallback):
    def __init__(self, watch: Watch) -> None:
        self._watch = watch

    def on_log(self, args: Any, state: Any, control: Any, **context: Any) -> None:
        for name, words in (("loss", "loss"), ("eval_loss", "validation loss")):
            loss = context["logs"].get(name)
            if loss is not None and not math.isfinite(loss):
                raise ModelError(f"the {words} is {loss} at step {state.global_step}: the training has diverged")
            if loss is not None and state.is_world_process_zero:
                self._watch.tell(f"Step {state.global_step} of {state.max_steps}: {words} {loss:.4f}.")

    def on_evaluate(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if torch.distributed.is_initialized():
            torch.distributed.barrier()  # Each process writes its own random state.
        if state.is_world_process_zero:
            self._watch.saved()


def _as_given(examples: list[Any]) -> dict[str, Any]:
    return {"examples": examples}
