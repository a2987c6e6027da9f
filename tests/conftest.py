import os

import pytest
from hypothesis import settings

from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.store.store import open_store

pytest_plugins = ["tests.servers", "tests.browser", "tests.embedded_airflow"]

settings.register_profile("keste", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("keste")


def pytest_configure():
    """No test may reach the store, the bucket or the Airflow of whoever runs it."""
    for name in [name for name in os.environ if name.startswith(("KESTE_", "AWS_", "AIRFLOW"))]:
        del os.environ[name]
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE=os.devnull, AWS_SHARED_CREDENTIALS_FILE=os.devnull
    )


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
