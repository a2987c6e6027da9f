"""The engines that make labels."""

from keste.errors import InputError
from keste.extraction.generative.schema import NEWS
from keste.extraction.recipe import ENGINES, Recipe
from keste.store.labels import Batch
from keste.store.store import Store
from keste.workflows.serving import serving_recipe


def serving_teachers(store: Store, choice: str) -> dict[str, Recipe]:
    """An engine's name, or `both`. A language model's tuples are the rows of its static table."""
    engines = ENGINES if choice == "both" else [choice]
    return {
        engine: serving_recipe(store, engine, NEWS, "static" if engine == "generative" else None) for engine in engines
    }


def teacher_name(recipe: Recipe) -> str:
    """As a label records it."""
    if not (generation := recipe.generation):
        return f"the linker {recipe.fingerprint()}"
    return f"{generation.server.model if generation.server else generation.static.base_model} {recipe.fingerprint()}"


def teachers_of(store: Store, batch: Batch) -> dict[str, Recipe]:
    teachers = serving_teachers(store, "both" if len(batch.teachers) > 1 else next(iter(batch.teachers)))
    if {engine: teacher_name(recipe) for engine, recipe in teachers.items()} != batch.teachers:
        raise InputError("the serving model has changed since the articles were sampled: start a new run")
    return teachers
