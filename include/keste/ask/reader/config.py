"""The reader's shape. It is saved beside the weights."""

from dataclasses import dataclass
from pathlib import Path

BUNDLED = Path(__file__).parent / "weights"
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class ReaderConfig:
    base_model: str = "sentence-transformers/LaBSE"
    base_revision: str = "836121a0533e5664b21c7aacc5d22951f2b8b25b"
    layers: int = 11
    frozen_layers: int = 8
    lora_rank: int = 16
    heads: int = 3
    width: int = 96
