"""Which models generate, where, and under which schema. It loads none of them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from keste.errors import InputError
from keste.extraction.generative.schema import NEWS, Schema
from keste.settings import ServerSettings
from keste.types.table import Regime

DEFAULT_MODEL = "Qwen/Qwen3.5-4B"
ADAPTER_WEIGHTS = "adapter_model.safetensors"


class Card(BaseModel):
    """What an adapter was trained on top of. It is saved beside the weights."""

    base_model: str
    revision: str | None

    def save(self, folder: Path) -> None:
        (folder / "keste.json").write_text(self.model_dump_json(indent=2), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if missing := [name for name in ("keste.json", ADAPTER_WEIGHTS) if not (folder / name).is_file()]:
            raise InputError(f"{folder} is not a generative adapter from Keste: it has no {missing[0]}")
        try:
            return cls.model_validate_json((folder / "keste.json").read_bytes())
        except ValidationError:
            raise InputError(f"{folder} is an adapter for another job than this") from None


class AdapterCard(Card):
    """Of the generative engine, with the prompts that it was trained with."""

    regime: Regime
    table_schema: Schema


class TaskCard(Card):
    """Of the decoder reader or the describer."""

    target: str


@dataclass(frozen=True)
class Generator:
    """A base model with or without an adapter, which a server knows as `served_as`."""

    base_model: str = DEFAULT_MODEL
    revision: str | None = None
    adapter: Path | None = None
    served_as: str | None = None

    @classmethod
    def adapted(cls, folder: Path, served_as: str | None = None) -> Self:
        card = Card.load(folder)
        return cls(card.base_model, card.revision, folder, served_as)

    def identity(self) -> tuple[str | None, ...]:
        weights = hashlib.sha256((self.adapter / ADAPTER_WEIGHTS).read_bytes()).hexdigest() if self.adapter else None
        return self.base_model, self.revision, weights


@dataclass(frozen=True)
class Generation:
    """With no `server`, the models run in this process."""

    schema: Schema = NEWS
    static: Generator = Generator()
    dynamic: Generator = Generator()
    server: ServerSettings | None = None

    def generator(self, regime: Regime) -> Generator:
        return self.static if regime == "static" else self.dynamic

    def schema_for(self, regime: Regime) -> Schema:
        """An adapter is always given the prompts that it was trained with."""
        if not (adapter := self.generator(regime).adapter):
            return self.schema
        trained = AdapterCard.load(adapter).table_schema
        if (trained.headers, trained.language) != (self.schema.headers, self.schema.language):
            raise InputError(
                f"the adapter for the schema {trained.name!r} has other columns: {', '.join(trained.headers)}."
                " Give the changed schema a new `name`"
            )
        return trained.model_copy(update={"sampling": self.schema.sampling})
