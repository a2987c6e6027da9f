"""What a run is asked for, and what its first step settles."""

from collections.abc import Sequence
from dataclasses import dataclass

from keste.extraction.generative.schema import Schema
from keste.training.job import JobSettings
from keste.training.presets import PresetName, Target
from keste.workflows.datasets import SAMPLE, Benchmark


@dataclass(frozen=True)
class Form:
    target: Target = "linker"
    dataset: str = SAMPLE
    benchmark: str | None = None
    preset: PresetName = "default"
    base_model: str | None = None
    epochs: int | None = None
    reviewed_only: bool = False
    methods: Sequence[str] | None = None


@dataclass(frozen=True)
class Plan:
    """`job` is the object that trains the `model`, to rival the serving one. `bar` says why it can never serve."""

    run_id: str
    form: Form
    slot: str
    model: str
    job: str
    settings: JobSettings
    schema: Schema
    benchmark: Benchmark
    rival: str | None
    bar: str | None
    learned: str | None = None  # The object with its questions or descriptions.
