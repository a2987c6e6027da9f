"""How the two models of a run are asked."""

from pathlib import Path

from keste.ask.reader.config import BUNDLED
from keste.extraction.generative.setup import Generation, Generator
from keste.extraction.recipe import Recipe
from keste.store.store import Store
from keste.workflows.registry import named_model
from keste.workflows.serving import generator_of, model_folder
from keste.workflows.table_tasks.tasks import System
from keste.workflows.train.plan import Plan


def recipe_with(store: Store, plan: Plan, model_id: str | None) -> Recipe:
    """With no model, it is the bundled linker or the untuned base. Both run here: a server would lack the new one."""
    with store.database.reading() as connection:
        model = named_model(connection, model_id) if model_id else None
    target = plan.form.target
    if target == "linker":
        return Recipe(weights=model_folder(store, model)) if model else Recipe()
    assert target in ("static", "dynamic")
    generator = generator_of(store, model) if model else Generator(plan.settings.base_model, plan.settings.revision)
    schema = plan.schema.sampled(samples=1, max_tokens=32) if plan.form.preset == "smoke" else plan.schema
    return Recipe((target,), generation=Generation(schema, generator, generator))


def system_with(store: Store, plan: Plan, model_id: str | None) -> System:
    """The same for a reader or a describer."""
    with store.database.reading() as connection:
        folder = model_folder(store, named_model(connection, model_id)) if model_id else None
    return System(plan.form.target, folder, Generator(plan.settings.base_model, plan.settings.revision))


def start_of(store: Store, plan: Plan) -> Path:
    """The folder of the encoder that the run goes on from."""
    if plan.form.target == "linker":
        return recipe_with(store, plan, plan.rival).weights
    return system_with(store, plan, plan.rival).folder or BUNDLED
