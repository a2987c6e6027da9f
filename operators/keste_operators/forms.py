"""The fields of `keste_train`, which `keste_label` also has, for the training that it starts."""

from typing import Any

from airflow.sdk import Context, Param

from keste.training.presets import ARTICLE_TARGETS, METHODS, PRESETS, TARGETS
from keste_operators.assets import DATASETS

_OPTIONAL = ["string", "null"]

TRAINING_FIELDS = {
    "target": Param(
        "linker",
        enum=list(ARTICLE_TARGETS),
        title="What to train",
        description="The linker, or the generative engine's adapter for one regime.",
    ),
    "benchmark": Param(
        None,
        type=_OPTIONAL,
        title="Benchmark",
        description="Promotion needs a registered one. Empty means a held-out part of the dataset.",
    ),
    "preset": Param("default", enum=list(PRESETS), title="Preset", description="`smoke` ends in minutes on a CPU."),
    "base_model": Param(
        None,
        type=_OPTIONAL,
        title="Base model",
        description="On Hugging Face, or a folder. Empty means the serving encoder, or the target's usual model.",
    ),
    "epochs": Param(None, type=["integer", "null"], minimum=1, title="Epochs", description="Empty means the preset's."),
    "reviewed_only": Param(False, type="boolean", title="Only what people have reviewed"),
    "approval": Param(False, type="boolean", title="Wait for approval before promoting"),
}
# A dataset that `keste_label` makes has articles, so only `keste_train` has these.
TABLE_FIELDS = {
    "target": Param(
        "linker",
        enum=list(TARGETS),
        title="What to train",
        description="For extraction: the linker, or a generative adapter for one regime. For questions: the encoder"
        " `reader`, or the decoder `answerer`. Or the `describer`.",
    ),
    "methods": Param(
        None,
        type=["array", "null"],
        items={"type": "string"},
        examples=["none", *(method for own in METHODS.values() for method in own)],
        title="Methods",
        description="Of the reader or the describer. Empty means the preset's.",
    ),
}


def training_form(context: Context) -> dict[str, Any]:
    """A frozen dataset that starts the run brings its own fields."""
    events = context["triggering_asset_events"].get(DATASETS) or ()
    return dict(context["params"]) | (dict(max(events, key=lambda event: event.timestamp).extra) if events else {})
