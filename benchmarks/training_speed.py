"""Keste's training beside the paper's recipe on plain Trainer and PEFT: micro-batch 1, checkpointing, full logits."""

from dataclasses import replace
from tempfile import TemporaryDirectory

import torch
from transformers import Trainer, TrainingArguments

from benchmarks.language_models import ON_GPU, load_model, random_tokens, timed
from keste.training.generative import add_adapter, plan_phase
from keste.training.generative_loss import GenerativeLoss, Tokens
from keste.training.hardware import fit_to_memory
from keste.training.loop import Watch, fit
from keste.training.presets import PAPER

# The tokens of a prompt and of an answer, the batch, and the steps.
SIZES = {
    "short rows, as in E2E": (55, 30, 32, 2),
    "a news passage": (500, 200, 32 if ON_GPU else 4, 4 if ON_GPU else 2),
}
LORA = replace(PAPER[1], dropout=0)  # With dropout, the two losses could not be compared.


def plain(phase):
    adapted = add_adapter(load_model(), LORA)
    rows = [
        {"input_ids": torch.cat([e.prompt, e.answer]), "labels": torch.cat([torch.full_like(e.prompt, -100), e.answer])}
        for e in phase.examples
    ]
    with TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=phase.schedule.batch_size,
            num_train_epochs=1,
            train_sampling_strategy="sequential",
            optim="adamw_torch_fused",
            learning_rate=phase.schedule.learning_rate,
            warmup_steps=1,
            bf16=ON_GPU,
            logging_steps=1,
            save_strategy="no",
            disable_tqdm=True,
            dataloader_pin_memory=False,
        )
        trainer = Trainer(adapted, arguments, train_dataset=rows)
        _, *cost = timed(trainer.train)
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry], *cost


def own(phase, lora):
    add_adapter(model := load_model(), lora)
    curves, *cost = timed(lambda: fit(GenerativeLoss(model), phase, Watch(lambda _: None)))
    return [loss for _, loss in curves.training], *cost


def main():
    lora, most_tokens = fit_to_memory(load_model().config, replace(LORA, recomputes=False), longest=1000, processes=1)
    for name, (prompt, answer, batch, steps) in SIZES.items():
        examples = list(map(Tokens, random_tokens(batch * steps, prompt), random_tokens(batch * steps, answer)))
        phase = plan_phase(examples, [], replace(PAPER[0], batch_size=batch, epochs=1), most_tokens)
        tokens, results = sum(each.length for each in examples), {"plain": plain(phase), "Keste": own(phase, lora)}
        for system, (losses, seconds, memory) in results.items():
            print(
                f"{name}, {system}: {tokens / seconds:.0f} tokens a second{memory}, losses",
                *(f"{x:.4f}" for x in losses),
            )
        print(f"{name}: {results['plain'][1] / results['Keste'][1]:.2f} times as fast", flush=True)


if __name__ == "__main__":
    main()
