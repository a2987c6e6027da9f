"""The pages as one FastAPI application."""

from airflow.api_fastapi.core_api.security import get_user, requires_access_dag
from fastapi import Depends, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from keste.errors import KesteError
from keste_ui.pages import evaluation, facts, health
from keste_ui.rendering import page

# Whoever may read a DAG may read what it makes.
_ROUTERS = {"keste_tabulate": facts.router, "keste_evaluate": evaluation.router, "keste_crawl": health.router}
_EXPLANATIONS = {401: "Log in to Airflow first.", 403: "Your Airflow role may not read this."}


def create_application() -> FastAPI:
    # A plugin's routes need no login unless they ask for one, and FastAPI's own documentation routes cannot ask.
    application = FastAPI(dependencies=[Depends(get_user)], docs_url=None, redoc_url=None, openapi_url=None)
    for dag_id, router in _ROUTERS.items():
        application.include_router(router, dependencies=[Depends(requires_access_dag("GET", param_dag_id=dag_id))])
    application.add_exception_handler(HTTPException, _explained)
    application.add_exception_handler(KesteError, _explained)
    return application


def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(
            request, "message.html", error.status_code, message=_EXPLANATIONS.get(error.status_code, error.detail)
        )
    return page(request, "message.html", 503, message=f"Keste cannot show this: {error}")
