"""Everything that decides what extraction gives. It loads no model."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from keste.errors import InputError
from keste.extraction.ablations import Ablation
from keste.extraction.linker.config import BUNDLED
from keste.types.table import REGIMES, Regime

Engine = Literal["extractive"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

# Raise this with any change to the code or word lists that should have stored articles extracted again.
RULES_VERSION = 1
_WEIGHT_FILES = ("linker.json", "adapter_config.json", "adapter_model.safetensors", "head.safetensors")


@dataclass(frozen=True)
class Recipe:
    engine: Engine = "extractive"
    regimes: tuple[Regime, ...] = REGIMES
    weights: Path = BUNDLED
    ablation: Ablation | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise InputError(f"there is no engine {self.engine!r}; choose from: {', '.join(ENGINES)}")
        if missing := [name for name in _WEIGHT_FILES if not (self.weights / name).is_file()]:
            raise InputError(f"{self.weights} is not a trained linker: it has no {missing[0]}")

    @classmethod
    def for_regime(cls, regime: str, engine: Engine = "extractive", weights: Path | None = None) -> Self:
        if not (regimes := tuple(name for name in REGIMES if regime in (name, "both"))):
            raise InputError(f"there is no regime {regime!r}; choose from: static, dynamic, both")
        return cls(engine, regimes, weights or BUNDLED)

    def fingerprint(self) -> str:
        """Stored results with another fingerprint are out of date."""
        hashed = hashlib.sha256(repr((RULES_VERSION, self.engine, self.regimes, self.ablation)).encode())
        for name in _WEIGHT_FILES:
            hashed.update((self.weights / name).read_bytes())
        return hashed.hexdigest()[:16]
