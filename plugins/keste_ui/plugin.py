"""Put Keste's pages in the Airflow UI."""

from functools import cache
from typing import Any

from airflow.plugins_manager import AirflowPlugin

from keste_operators.evaluate import EVALUATION_TAB, ui_path

PREFIX = "/keste"


@cache
def _application() -> Any:
    from keste_ui.application import create_application

    return create_application()


async def _pages(scope: Any, receive: Any, send: Any) -> None:
    """Every Airflow process loads its plugins, but only the API server should pay for building the pages."""
    await _application()(scope, receive, send)


def _view(name: str, path: str, route: str, **placement: str) -> dict[str, str]:
    return {"name": name, "href": ui_path(PREFIX + path), "url_route": route, **placement}


class KestePlugin(AirflowPlugin):
    name = "keste"
    fastapi_apps = [{"name": "Keste", "app": _pages, "url_prefix": PREFIX}]
    external_views = [
        _view("Facts", "/facts", "keste-facts", destination="nav", category="browse"),
        _view("Digest", "/digest", "keste-digest", destination="nav", category="browse"),
        _view("Evaluations", "/evaluations", "keste-evaluations", destination="nav", category="browse"),
        _view("Review", "/reviews", "keste-review", destination="nav", category="browse"),
        _view("Models", "/models", "keste-models", destination="nav", category="browse"),
        _view("Crawl health", "/health", "keste-health", destination="nav", category="browse"),
        _view("Evaluation", "/evaluation?run={RUN_ID}&dag={DAG_ID}", EVALUATION_TAB, destination="dag_run"),
    ]
