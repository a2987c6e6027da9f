"""Where the training of a linker or a reader starts."""

from typing import TYPE_CHECKING

from keste.errors import InputError
from keste.extraction.generative.backends.loading import load_config
from keste.extraction.generative.setup import Generator
from keste.extraction.pretrained import pinned_revision
from keste.store.models import Model
from keste.training.job import JobSettings, code_version
from keste.training.presets import Schedule
from keste.workflows.train.plan import Form

if TYPE_CHECKING:
    from keste.extraction.adapted import Shape

# The family that a model's type must be of, and one that is.
_ENCODERS = {"linker": ("roberta", "XLM-R"), "reader": ("bert", "LaBSE or XLM-R")}


def encoder_settings(form: Form, rival: Model | None, bundled: "Shape", schedule: Schedule) -> JobSettings:
    """From the serving model, or else the bundled one. With a `base_model` it starts anew."""
    base = (rival.base_model, rival.revision) if rival else (bundled.base_model, bundled.base_revision)
    start: str | None = rival.id if rival else "bundled"
    if form.base_model:
        base, start = (form.base_model, pinned_revision(form.base_model)), None
        config, (family, example) = load_config(Generator(*base)), _ENCODERS[form.target]
        if family not in config.model_type or config.num_hidden_layers < bundled.layers:
            raise InputError(f"a {form.target} needs an encoder like {example}, of {bundled.layers} layers or more")
    return JobSettings(form.target, form.preset, *base, schedule, None, start, form.reviewed_only, code=code_version())
