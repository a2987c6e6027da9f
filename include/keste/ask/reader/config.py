"""The reader's shape. It is saved beside the weights."""

from dataclasses import dataclass
from pathlib import Path

from keste.extraction import themes

BUNDLED = Path(__file__).parent / "weights"
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class ReaderConfig:
    base_model: str = themes.MODEL
    base_revision: str = themes.REVISION
    layers: int = 9
    frozen_layers: int = 6
    lora_rank: int = 16
    width: int = 96
