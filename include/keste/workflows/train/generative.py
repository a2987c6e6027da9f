"""The settings for training a language model's adapter, on a worker that can hold it."""

from keste.errors import InputError
from keste.extraction.generative.backends.loading import load_config
from keste.extraction.generative.setup import DEFAULT_MODEL, Generator
from keste.extraction.pretrained import pinned_revision
from keste.settings import whole_number
from keste.training.hardware import check_hardware
from keste.training.job import JobSettings, code_version
from keste.training.presets import DESCRIBER_MODELS, SMOKE_MODEL, describer_preset, generative_preset
from keste.workflows.train.plan import Form


def generative_settings(form: Form, examples: int) -> JobSettings:
    is_describer = form.target == "describer"
    name = (
        form.base_model or (DESCRIBER_MODELS if is_describer else (DEFAULT_MODEL, SMOKE_MODEL))[form.preset == "smoke"]
    )
    base = Generator(name, pinned_revision(name))
    config, processes = load_config(base), whole_number("KESTE_TRAIN_PROCESSES", 1)
    if is_describer and not config.is_encoder_decoder:
        raise InputError(f"a describer needs a sequence-to-sequence model, such as {DESCRIBER_MODELS[0]}")
    width = config.get_text_config().hidden_size
    schedule, lora = describer_preset(form.preset) if is_describer else generative_preset(form.preset, width, examples)
    check_hardware(name, config, lora, processes)
    return JobSettings(
        form.target,
        form.preset,
        name,
        base.revision,
        schedule,
        lora,
        None,
        form.reviewed_only,
        processes,
        code_version(),
    )
