"""A model that does not serve yet, beside the one that does."""

from dataclasses import replace
from pathlib import Path

from keste.extraction.generative.schema import Schema
from keste.extraction.generative.setup import AdapterCard, Generation, Generator
from keste.extraction.recipe import Recipe
from keste.store.models import find_models
from keste.store.store import Store
from keste.workflows.serving import model_folder, serving_recipe


def candidate_folder(store: Store, candidate: str | Path) -> Path:
    """It is a model's id or a folder."""
    with store.database.reading() as connection:
        found = find_models(connection, id=str(candidate))
    return model_folder(store, found[0]) if found else Path(candidate).expanduser()


def rivals(store: Store, candidate: str | Path, schema: Schema | None) -> tuple[Recipe, Recipe]:
    """The candidate runs in this process, since a server would lack it."""
    folder = candidate_folder(store, candidate)
    if not (folder / "keste.json").exists():
        return Recipe(weights=folder), serving_recipe(store, "extractive", schema)
    card, adapted = AdapterCard.load(folder), Generator.adapted(folder)
    serving = serving_recipe(store, "generative", schema or card.table_schema, card.regime)
    assert serving.generation
    return replace(serving, generation=Generation(serving.generation.schema, adapted, adapted)), serving
