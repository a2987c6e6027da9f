"""All that decides a training run. The same job gives the same model, so it is also the model's name."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter

from keste.caching import digest
from keste.extraction.generative.schema import NEWS, Schema
from keste.training.presets import Lora, PresetName, Schedule, Target
from keste.types.article import Article
from keste.types.example import Example


@dataclass(frozen=True)
class JobSettings:
    """`start` is the linker to go on from. A generative adapter always starts from its base model."""

    target: Target
    preset: PresetName
    base_model: str
    revision: str | None
    schedule: Schedule
    lora: Lora | None = None
    start: str | None = None
    reviewed_only: bool = False
    processes: int = 1
    code: str = ""


@dataclass(frozen=True)
class Job:
    settings: JobSettings
    training: list[Example]
    validation: list[Example]
    rehearsed: list[Article]
    schema: Schema = NEWS

    @property
    def name(self) -> str:
        return digest(JOB.dump_json(self).decode())[:12]


JOB = TypeAdapter(Job)


@cache
def code_version() -> str:
    """The release, and a digest of the library's source, which also tells a changed checkout."""
    hashed = hashlib.sha256()
    for path in sorted(path for path in Path(__file__).parents[1].rglob("*") if path.suffix in (".py", ".toml")):
        hashed.update(path.read_bytes())
    return f"{version('keste')}+{hashed.hexdigest()[:8]}"
