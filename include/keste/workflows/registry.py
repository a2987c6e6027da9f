"""Promote, roll back, import and export models."""

import json
import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from keste.archives import pack
from keste.errors import InputError
from keste.extraction.generative.setup import ADAPTER_WEIGHTS, AdapterCard, Card, TaskCard
from keste.store.models import ENCODERS, Model, add_model, add_promotion, find_models, history_of, serving_ids
from keste.store.store import Store
from keste.training.job import code_version
from keste.workflows.serving import model_folder, slot_of

_BAR = "never-serves.txt"
_CHANGED = "another promotion or rollback came first: look at `keste models list`, and try again"


def named_model(connection: Connection, model_id: str) -> Model:
    if not (found := find_models(connection, id=model_id.removeprefix("keste-"))):
        raise InputError(f"there is no model {model_id!r}: `keste models list` names them")
    return found[0]


def promote(store: Store, model_id: str, by: str, *, force: bool = False) -> Model:
    """`force` does without the evaluation. Nothing lets a model from the sample or a smoke run serve."""
    with store.database.writing() as connection:
        model = named_model(connection, model_id)
        history = history_of(connection, model.slot)
        serving = history[-1].model if history else None
        if serving == model.id:
            return model
        is_stale = "the serving model has changed since it was evaluated" if model.rival != serving else None
        if cause := model.bar or (None if force else model.obstacle or is_stale):
            raise InputError(f"{model.id} is not promoted: {cause}")
        if not add_promotion(connection, history, model.slot, "promote", model.id, f"{by}, by force" if force else by):
            raise InputError(_CHANGED)
    return model


def roll_back(store: Store, slot: str | None, by: str) -> tuple[str, str | None]:
    """Undo the last promotion that has not been undone. Returns the slot, and the model that serves in it again."""
    with store.database.writing() as connection:
        slots = sorted(serving_ids(connection))
        slot = slot or (slots[0] if len(slots) == 1 else None)
        if slot is None or slot not in slots:
            raise InputError(f"name one of these slots: {', '.join(slots)}" if slots else "no promoted model serves")
        history = history_of(connection, slot)
        standing: list[str | None] = []
        for each in history:
            standing = [*standing, each.model] if each.action == "promote" else standing[:-1]
        earlier = standing[-2] if len(standing) > 1 else None
        if not add_promotion(connection, history, slot, "rollback", earlier, by):
            raise InputError(_CHANGED)
    return slot, earlier


def slot_in(folder: Path) -> str:
    """The slot of the model that a folder holds."""
    for slot in ENCODERS:
        if (folder / f"{slot}.json").exists():
            if missing := [name for name in ("head.safetensors", ADAPTER_WEIGHTS) if not (folder / name).exists()]:
                raise InputError(f"{folder} is not a whole {slot}: it has no {missing[0]}")
            return slot
    with suppress(InputError):
        return TaskCard.load(folder).target
    card = AdapterCard.load(folder)
    return slot_of(card.regime, card.table_schema)


def import_model(store: Store, folder: Path) -> Model:
    """A model that Keste trained elsewhere."""
    if (slot := slot_in(folder)) in ENCODERS:
        config = json.loads((folder / f"{slot}.json").read_bytes())
        base = config["base_model"], config["base_revision"]
    else:
        base = (card := Card.load(folder)).base_model, card.revision
    key = store.objects.put("models", pack(folder), ".tar")
    bar = (folder / _BAR).read_text(encoding="utf-8") if (folder / _BAR).exists() else None
    with store.database.writing() as connection:
        add_model(connection, Model(Path(key).name[:12], slot, datetime.now(UTC), key, *base, code_version(), bar=bar))
        return named_model(connection, Path(key).name[:12])


def export_model(store: Store, model_id: str, folder: Path, *, for_vllm: bool) -> Model:
    with store.database.reading() as connection:
        model = named_model(connection, model_id)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty")
    shutil.copytree(model_folder(store, model), folder, dirs_exist_ok=True)
    if model.bar:
        (folder / _BAR).write_text(model.bar, encoding="utf-8")
    if for_vllm and model.slot not in ENCODERS:
        _rename_for_vllm(folder)
    return model


def _rename_for_vllm(folder: Path) -> None:
    """vLLM loads Qwen3.5 with its vision tower, and ignores weights that lack `language_model` (vllm issue 48019)."""
    from safetensors.torch import load, save

    from keste.extraction.generative.backends.loading import load_config
    from keste.extraction.generative.setup import Generator

    config = load_config(Generator.adapted(folder))
    if config.get_text_config() is not config:
        weights = load((folder / ADAPTER_WEIGHTS).read_bytes())
        renamed = {
            re.sub(r"\.model\.layers\.", ".model.language_model.layers.", name): w for name, w in weights.items()
        }
        (folder / ADAPTER_WEIGHTS).write_bytes(save(renamed, metadata={"format": "pt"}))
        (folder / "keste.json").unlink()  # Keste itself would now miss the weights, so it must not take the folder.
