"""Whether a language model can be trained here, told from its configuration before its weights are downloaded."""

from dataclasses import replace

import psutil
import torch
from transformers import PreTrainedConfig

from keste.errors import InputError
from keste.extraction.generative.backends.loading import empty_model
from keste.extraction.pretrained import best_device, best_dtype, free_memory
from keste.training.presets import Lora

LONGEST_EXAMPLE = 6144  # tokens
_MOST_PARAMETERS_ON_CPU = 1e9
_LOGITS_BYTES = 1e9
# Past these, a larger pass gains less than its padding costs.
_ENOUGH_TOKENS = {"cpu": 1280, "cuda": 16384}


def check_hardware(name: str, config: PreTrainedConfig, lora: Lora, processes: int) -> None:
    parameters, gpus = empty_model(config).num_parameters(), torch.cuda.device_count()
    if not gpus and parameters > _MOST_PARAMETERS_ON_CPU:
        raise InputError(
            f"{name} has {parameters / 1e9:.1f} billion parameters, and this worker has no GPU that torch can use."
            " Train on a GPU worker, or choose a smaller base model or the preset `smoke`"
        )
    if gpus and processes > gpus:
        raise InputError(f"KESTE_TRAIN_PROCESSES is {processes}, and this worker has {gpus} GPUs")
    sparing = replace(lora, recomputes=True)
    needed, free = _fixed_bytes(config, sparing) + LONGEST_EXAMPLE * _token_bytes(config, sparing), _memory(processes)
    if needed > free:
        raise InputError(
            f"training {name} needs about {needed / 1e9:.1f} GB, and the {best_device().type} has {free / 1e9:.1f}"
        )


def fit_to_memory(config: PreTrainedConfig, lora: Lora, longest: int, processes: int) -> tuple[Lora, int]:
    """The LoRA, with gradient checkpointing if the longest example needs it, and the tokens that one pass may hold.

    To be asked before the model is loaded.
    """
    for each in (lora, replace(lora, recomputes=True)):
        fitting = (_memory(processes) - _fixed_bytes(config, each)) / _token_bytes(config, each)
        if fitting >= longest:
            break
    return each, int(min(fitting, _ENOUGH_TOKENS[best_device().type]))


def _memory(processes: int) -> float:
    """Several processes must all get the same answer, or they would divide their batches differently."""
    if processes == 1:
        return free_memory()
    gpus = [torch.cuda.get_device_properties(at).total_memory for at in range(torch.cuda.device_count())]
    return 0.9 * float(min(gpus, default=psutil.virtual_memory().total / processes))


def _projections(config: PreTrainedConfig) -> list[torch.nn.Linear]:
    model = empty_model(config)
    return [m for m in model.modules() if isinstance(m, torch.nn.Linear) and m is not model.get_output_embeddings()]


def _fixed_bytes(config: PreTrainedConfig, lora: Lora) -> float:
    """The weights, and the adapter with its gradients and AdamW's two moments in float32."""
    adapter = lora.rank * sum(each.in_features + each.out_features for each in _projections(config))
    return float(empty_model(config).num_parameters() * best_dtype().itemsize + 16 * adapter + _LOGITS_BYTES)


def _token_bytes(config: PreTrainedConfig, lora: Lora) -> float:
    """What the backward pass keeps of one token: each projection's input and output, and half as much again."""
    text = config.get_text_config()
    kept = 1.5 * 4 * sum(each.in_features + each.out_features for each in _projections(config))
    return float(
        2 * kept / text.num_hidden_layers + 4 * text.hidden_size * text.num_hidden_layers if lora.recomputes else kept
    )
