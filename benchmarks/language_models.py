"""The model and the sizes that the training and generation benchmarks share. They need no Airflow and no store."""

import time

import torch
from transformers import AutoModelForCausalLM, Qwen3_5TextConfig

from keste.extraction.pretrained import best_device, best_dtype
from keste.training.presets import SMOKE_MODEL

QWEN_4B = {
    "num_hidden_layers": 32, "hidden_size": 2560, "intermediate_size": 9216, "num_attention_heads": 16,
    "num_key_value_heads": 4, "head_dim": 256, "linear_num_key_heads": 16, "linear_num_value_heads": 32,
    "linear_key_head_dim": 128, "linear_value_head_dim": 128, "vocab_size": 248320, "tie_word_embeddings": True,
}  # fmt: skip
ON_GPU = torch.cuda.is_available()


def load_model():
    """SmolLM2-135M on a CPU. On a GPU, Qwen3.5-4B at full size with random weights, so that nothing is downloaded."""
    torch.manual_seed(0)
    if not ON_GPU:
        return AutoModelForCausalLM.from_pretrained(SMOKE_MODEL, dtype=best_dtype())
    with best_device():
        return AutoModelForCausalLM.from_config(Qwen3_5TextConfig(**QWEN_4B), dtype=best_dtype())


def random_tokens(count, usual_length):
    """Their lengths are spread from two thirds to four thirds of the usual one."""
    dice = torch.Generator().manual_seed(usual_length)
    lengths = torch.randint(usual_length * 2 // 3, usual_length * 4 // 3, (count,), generator=dice)
    return [torch.randint(100, 40_000, (int(length),), generator=dice) for length in lengths]


def timed(work):
    """The result, the seconds, and on a GPU the peak memory."""
    if ON_GPU:
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    start, result = time.perf_counter(), work()
    if ON_GPU:
        torch.cuda.synchronize()
    return (
        result,
        time.perf_counter() - start,
        f", peak {torch.cuda.max_memory_allocated() / 1e9:.1f} GB" if ON_GPU else "",
    )
