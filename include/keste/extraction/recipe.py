"""Everything that decides what extraction gives. It loads no model."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from keste.errors import InputError
from keste.extraction.ablations import Ablation
from keste.extraction.linker.config import BUNDLED
from keste.types.table import REGIMES, Regime

if TYPE_CHECKING:
    from keste.extraction.generative.setup import Generation

Engine = Literal["extractive", "generative"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

# Raise this with any change to the code or word lists that should have stored articles extracted again.
RULES_VERSION = 2
_WEIGHT_FILES = ("linker.json", "adapter_config.json", "adapter_model.safetensors", "head.safetensors")


@dataclass(frozen=True)
class Recipe:
    """With a `generation` the engine is the generative one. Otherwise it is the linker in `weights`."""

    regimes: tuple[Regime, ...] = REGIMES
    weights: Path = BUNDLED
    generation: "Generation | None" = None
    ablation: Ablation | None = None

    def __post_init__(self) -> None:
        if missing := [name for name in _WEIGHT_FILES if not (self.weights / name).is_file()]:
            raise InputError(f"{self.weights} is not a trained linker: it has no {missing[0]}")

    @property
    def engine(self) -> Engine:
        return "generative" if self.generation else "extractive"

    @property
    def reads_kazakh(self) -> bool:
        return not self.generation or self.generation.schema.is_kazakh

    def fingerprint(self) -> str:
        """Stored results with another fingerprint are out of date."""
        hashed = hashlib.sha256(repr((RULES_VERSION, self.engine, self.regimes, self.ablation)).encode())
        if generation := self.generation:
            models = [(generation.generator(r).identity(), generation.schema_for(r)) for r in self.regimes]
            hashed.update(repr((models, generation.server and generation.server.model)).encode())
        for name in () if generation else _WEIGHT_FILES:
            hashed.update((self.weights / name).read_bytes())
        return hashed.hexdigest()[:16]


def regimes_named(name: str) -> tuple[Regime, ...]:
    if not (regimes := tuple(regime for regime in REGIMES if name in (regime, "both"))):
        raise InputError(f"there is no regime {name!r}; choose from: static, dynamic, both")
    return regimes
