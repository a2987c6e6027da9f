import os

import pytest
from hypothesis import settings

from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.store.store import open_store
from keste.training import pairs
from keste.workflows import serving
from keste.workflows.label import t3

pytest_plugins = ["tests.servers", "tests.browser", "tests.embedded_airflow", "tests.language_models"]

settings.register_profile("keste", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("keste")


def pytest_configure():
    """No test may reach the store, the bucket or the Airflow of whoever runs it."""
    for name in [name for name in os.environ if name.startswith(("KESTE_", "AWS_", "AIRFLOW"))]:
        del os.environ[name]
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE=os.devnull, AWS_SHARED_CREDENTIALS_FILE=os.devnull
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process has the running Airflow, and the other the loaded models."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("airflow" if "airflow" in item.path.parent.name else "library"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KESTE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store():
    with open_store() as opened:
        yield opened


@pytest.fixture(params=["embedded", "production"])
def any_store(request):
    """The same test on SQLite and a folder, then on PostgreSQL and S3."""
    if request.param == "production":
        request.getfixturevalue("production_settings")
    return request.getfixturevalue("store")


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline(Recipe())


@pytest.fixture(autouse=True)
def _loaded_once(pipeline, monkeypatch):
    """Workflows get the session's bundled linker and embedder, which are slow to load."""
    monkeypatch.setattr(
        serving, "Pipeline", lambda recipe, *cache: pipeline if recipe == Recipe() else Pipeline(recipe, *cache)
    )
    for module in (t3, pairs):
        monkeypatch.setattr(module, "ThemeFinder", lambda: pipeline.themes)
