"""Which models extraction uses: those that have been promoted, and otherwise the bundled linker or the base model."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from keste.archives import unpack
from keste.errors import InputError
from keste.extraction.generative.schema import NEWS, Schema, load_schema
from keste.extraction.generative.setup import DEFAULT_MODEL, Generation, Generator
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import ENGINES, Recipe, regimes_named
from keste.settings import Settings
from keste.types.table import REGIMES, Regime

if TYPE_CHECKING:
    from keste.extraction.generative.backends.cached import CachedBackend
    from keste.store.models import Model
    from keste.store.store import Store


def slot_of(target: str, schema: Schema) -> str:
    return target if target == "linker" else f"{target}/{schema.name}"


def serving_recipe(
    store: "Store | None", engine: str | None = None, schema: Schema | None = None, regime: str | None = None
) -> Recipe:
    """What is not named comes from the settings. A schema with columns of its own is for static tables."""
    settings = Settings.from_environment()
    engine = engine or ("generative" if schema else settings.engine)
    if engine not in ENGINES:
        raise InputError(f"there is no engine {engine!r}; choose from: {', '.join(ENGINES)}")
    if engine == "extractive":
        if schema not in (None, NEWS):
            raise InputError("the extractive engine has only the paper's columns: a schema needs the generative one")
        recipe, model = Recipe(regimes_named(regime or "both")), _serving(store, "linker")
        return replace(recipe, weights=model_folder(store, model)) if store and model else recipe
    schema = schema or load_schema(settings.schema_file)
    regimes = regimes_named(regime or ("both" if schema.has_papers_columns else "static"))
    base = Generator(settings.generator_model or DEFAULT_MODEL)
    found = {each: _serving(store, slot_of(each, schema)) for each in REGIMES if each in regimes}
    chosen: dict[Regime, Generator] = {r: generator_of(store, m) for r, m in found.items() if store and m}
    generation = Generation(schema, chosen.get("static", base), chosen.get("dynamic", base), settings.generator_server)
    return Recipe(regimes, generation=generation)


def serving_pipeline(
    engine: str | None, schema: str | Path | None, regime: str | None, linker: Path | None = None
) -> Pipeline:
    """For files and Python. Only the generative engine, which keeps its answers, makes a store where there is none."""
    settings = Settings.from_environment()
    if linker and (schema or engine == "generative"):
        raise InputError("a linker is for the extractive engine")
    if linker:
        return lasting_pipeline(None, Recipe(regimes_named(regime or "both"), linker))
    is_generative = bool(schema) or (engine or settings.engine) == "generative"
    store = _lasting_store(settings) if is_generative else store_if_any()
    recipe = serving_recipe(store, engine, load_schema(schema) if schema else None, regime)
    return lasting_pipeline(store, recipe)


def store_if_any() -> "Store | None":
    """A command on files uses the promoted models where there is a store, and makes none."""
    settings = Settings.from_environment()
    return _lasting_store(settings) if settings.has_database else None


def serving_folder(store: "Store | None", slot: str) -> Path | None:
    model = _serving(store, slot)
    return model_folder(store, model) if store and model else None


def serving_backend(store: "Store | None", slot: str | None = None) -> "CachedBackend":
    """The generator, with the slot's adapter if one has been promoted."""
    from keste.extraction.generative.backends.cached import CachedBackend
    from keste.store.cache import StoredCache

    settings, model = Settings.from_environment(), _serving(store, slot) if slot else None
    generator = generator_of(store, model) if store and model else Generator(settings.generator_model or DEFAULT_MODEL)
    return CachedBackend(generator, settings.generator_server, StoredCache(store.database) if store else None)


def stored_pipeline(store: "Store | None", recipe: Recipe) -> Pipeline:
    if not store:
        return Pipeline(recipe)
    from keste.store.cache import StoredCache

    return Pipeline(recipe, StoredCache(store.database))


def lasting_pipeline(store: "Store | None", recipe: Recipe) -> Pipeline:
    """It stays loaded for this process's next call or shard. Loading it again would leave memory in fragments."""
    return _kept_pipeline(store if recipe.generation else None, recipe)


_kept_pipeline = lru_cache(maxsize=2)(stored_pipeline)


def generator_of(store: "Store", model: "Model") -> Generator:
    return Generator.adapted(model_folder(store, model), served_as=f"keste-{model.id}")


def model_folder(store: "Store", model: "Model") -> Path:
    """A copy on this machine, which appears whole or not at all."""
    folder = Settings.from_environment().made_home() / "models" / Path(model.object).stem[:24]
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".") as partial:
            unpack(store.objects.get(model.object), Path(partial, "model"))
            with suppress(OSError):  # Another task was quicker.
                Path(partial, "model").rename(folder)
    return folder


def _serving(store: "Store | None", slot: str) -> "Model | None":
    if not store:
        return None
    from keste.store.models import serving_model

    with store.database.reading() as connection:
        return serving_model(connection, slot)


@lru_cache(maxsize=1)
def _lasting_store(settings: Settings) -> "Store":
    from keste.store.store import connect

    return connect(settings)
