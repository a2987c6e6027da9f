"""Who may change things, and only from Keste's own pages."""

from typing import Annotated

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.resource_details import DagDetails
from airflow.api_fastapi.core_api.security import GetUserDep
from airflow.models.dag import DagModel
from fastapi import Depends, HTTPException, Request

_DAG_ID = "keste_label"


def _editor_or_none(user: GetUserDep) -> str | None:
    details = DagDetails(id=_DAG_ID, team_name=DagModel.get_team_name(_DAG_ID))
    return user.get_name() if get_auth_manager().is_authorized_dag(method="PUT", details=details, user=user) else None


MaybeEditor = Annotated[str | None, Depends(_editor_or_none)]


def _editor(request: Request, name: MaybeEditor) -> str:
    """Another site can have a browser send the login cookie, but not a header of its choosing with it."""
    if "x-keste" not in request.headers or request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "Changes are taken only from Keste's own pages.")
    if not name:
        raise HTTPException(403, f"Changes need permission to edit the Dag {_DAG_ID}.")
    return name


Editor = Annotated[str, Depends(_editor)]
