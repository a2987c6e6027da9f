import pytest

from keste.workflows import tabulate


@pytest.fixture(autouse=True)
def _loaded_models(pipeline, monkeypatch):
    monkeypatch.setattr(tabulate, "Pipeline", lambda _: pipeline)
