"""The linker's shape. It is saved beside the weights."""

from dataclasses import dataclass
from pathlib import Path

from keste.types.fact import ENTITY_KINDS

BUNDLED = Path(__file__).parent / "weights"

POINTED_FIELDS = ("event", "period", "scope")
LONGEST_SPAN = 14  # words
TAGS = ("O", *(f"{place}-{kind}" for kind in ENTITY_KINDS for place in "BI"))


@dataclass(frozen=True)
class LinkerConfig:
    base_model: str = "FacebookAI/xlm-roberta-base"
    base_revision: str = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
    layers: int = 9  # The top layers of a masked language model serve its pre-training task, and are left off.
    frozen_layers: int = 4  # These carry no adapter, so training computes them once.
    lora_rank: int = 16
    window_tokens: int = 192
    lead_words: int = 60  # A figure sees the article's opening,
    words_before: int = 300  # this far back,
    words_after: int = 70  # and this far on.
    width: int = 256
    figure_width: int = 128
    calibration: tuple[float, ...] = (0.0, 0.5, 0.5, 0.5)  # A bias, and a weight for each of a link's `certainties`.
