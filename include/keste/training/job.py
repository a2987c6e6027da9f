"""All that decides a training run. The same job gives the same model, so it is also the model's name."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter

from keste.caching import digest
from keste.extraction.generative.schema import NEWS, Schema
from keste.training.pairs import Pair
from keste.training.presets import Lora, PresetName, Schedule, Target
from keste.types.article import Article
from keste.types.example import Example
from keste.types.question import Question


@dataclass(frozen=True)
class JobSettings:
    """`start` is the linker or reader to go on from. A generative adapter always starts from its base model."""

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
    methods: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    """It learns from articles, from `questions`, or from `pairs` that are ready for a language model."""

    settings: JobSettings
    training: list[Example]
    validation: list[Example]
    rehearsed: list[Article]
    schema: Schema = NEWS
    questions: list[Question] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    validation_pairs: list[Pair] = field(default_factory=list)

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
