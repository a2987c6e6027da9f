"""The pages as one FastAPI application."""

from airflow.api_fastapi.core_api.security import get_user, requires_access_dag
from fastapi import Depends, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from keste.errors import ConflictError, InputError, KesteError
from keste_ui.pages import digest, evaluation, facts, health, models, rating, review
from keste_ui.rendering import page

# Whoever may read a DAG may read what it makes.
_READERS = (
    (facts.router, ["keste_tabulate"]),
    (digest.router, ["keste_tabulate"]),
    (evaluation.router, ["keste_evaluate"]),
    (health.router, ["keste_crawl"]),
    (models.router, ["keste_train"]),
    (review.router, ["keste_tabulate", "keste_label"]),
    (rating.router, ["keste_evaluate", "keste_label"]),
)
_EXPLANATIONS = {"Not authenticated": "Log in to Airflow first.", "Forbidden": "Your Airflow role may not read this."}


def create_application() -> FastAPI:
    # A plugin's routes need no login unless they ask for one, and FastAPI's own documentation routes cannot ask.
    application = FastAPI(dependencies=[Depends(get_user)], docs_url=None, redoc_url=None, openapi_url=None)
    for router, dag_ids in _READERS:
        readers = [Depends(requires_access_dag("GET", param_dag_id=dag_id)) for dag_id in dag_ids]
        application.include_router(router, dependencies=readers)
    application.add_exception_handler(HTTPException, _explained)
    application.add_exception_handler(KesteError, _explained)
    return application


def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(request, "message.html", error.status_code, message=_EXPLANATIONS.get(error.detail, error.detail))
    if isinstance(error, InputError | ConflictError):
        status = 409 if isinstance(error, ConflictError) else 400
        return page(request, "message.html", status, message=f"{str(error)[0].upper()}{str(error)[1:]}.")
    return page(request, "message.html", 503, message=f"Keste cannot show this: {error}")
