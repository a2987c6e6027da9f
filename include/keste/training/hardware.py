"""Whether a language model can be trained here, told from its configuration before its weights are downloaded."""

from dataclasses import replace

import torch
from transformers import PreTrainedConfig

from keste.errors import InputError
from keste.extraction.generative.backends.loading import empty_model
from keste.extraction.pretrained import best_device, best_dtype, free_memory
from keste.training.presets import Lora

LONGEST_EXAMPLE = 6144  # tokens
_MOST_PARAMETERS_ON_CPU = 1e9
_LOGITS_BYTES = 1e9
# Past these, a larger pass is no faster.
_ENOUGH_TOKENS = {"cpu": 2048, "cuda": 16384}


def check_hardware(name: str, config: PreTrainedConfig, lora: Lora, processes: int) -> Lora:
    """The same LoRA, with gradient checkpointing if the longest example would not fit without."""
    parameters, gpus = empty_model(config).num_parameters(), torch.cuda.device_count()
    if not gpus and parameters > _MOST_PARAMETERS_ON_CPU:
        raise InputError(
            f"{name} has {parameters / 1e9:.1f} billion parameters, and this worker has no GPU that torch can use."
            " Train on a GPU worker, or choose a smaller base model or the preset `smoke`"
        )
    if gpus and processes > gpus:
        raise InputError(f"KESTE_TRAIN_PROCESSES is {processes}, and this worker has {gpus} GPUs")
    for each in (lora, replace(lora, recomputes=True)):
        needed = _fixed_bytes(config, each) + LONGEST_EXAMPLE * _token_bytes(config, each)
        if needed <= free_memory():
            return each
    free = f"the {best_device().type} has {free_memory() / 1e9:.1f} free"
    raise InputError(f"training {name} needs about {needed / 1e9:.1f} GB, and {free}")


def tokens_at_once(config: PreTrainedConfig, lora: Lora) -> int:
    """To be asked before the model is loaded."""
    fitting = (free_memory() - _fixed_bytes(config, lora)) / _token_bytes(config, lora)
    return int(min(fitting, _ENOUGH_TOKENS[best_device().type]))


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
