"""Loading a pretrained model: quietly, but with the download's progress bar and a plain error."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import enable_progress_bars
from peft import PeftModel
from transformers.utils import logging

from keste.errors import ModelError

# Each new length of input adds a kernel to these caches. At their usual size they take hundreds of megabytes.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "8")


@contextmanager
def loading(name: str) -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # Leaving off a checkpoint's top layers is reported at length.
    logging.disable_progress_bar()
    enable_progress_bars()  # Those of downloads only.
    try:
        yield
    except (OSError, HFValidationError) as error:
        raise ModelError(
            f"cannot load {name}. It is downloaded from huggingface.co on first use, and kept in HF_HOME: {error}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def pinned_revision(name: str) -> str | None:
    """The commit that the name stands for now. A folder has none."""
    if Path(name).is_dir():
        return None
    with loading(name):
        return Path(hf_hub_download(name, "config.json")).parent.name


def save_adapter(adapted: PeftModel, folder: Path) -> None:
    adapted.save_pretrained(str(folder), save_embedding_layers=False)
    (folder / "README.md").unlink()  # peft's empty form for a model card
    for weights in folder.glob("*.safetensors"):  # safetensors makes them private, and a worker may be another user.
        shutil.copymode(folder / "adapter_config.json", weights)


def best_dtype() -> torch.dtype:
    return torch.bfloat16 if torch.cuda.is_available() and torch.cuda.is_bf16_supported() else torch.float32


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def free_memory() -> int:
    """In bytes, on the best device."""
    if not torch.cuda.is_available():
        return int(psutil.virtual_memory().available)
    return int(torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved() - torch.cuda.memory_allocated())
