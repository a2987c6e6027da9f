"""Loading a pretrained model: quietly, but with the download's progress bar and a plain error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from huggingface_hub.utils import enable_progress_bars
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
    except OSError as error:
        raise ModelError(
            f"cannot load {name}. It is downloaded from huggingface.co on first use, and kept in HF_HOME: {error}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
