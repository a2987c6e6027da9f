"""An evaluation's report, and the history of them all."""

from fastapi import APIRouter, Request, Response

from keste.store.evaluations import find_evaluations
from keste.workflows.evaluate import load_report
from keste_ui.rendering import attachment, page
from keste_ui.storage import OpenStore

router = APIRouter()

_DAG_ID = "keste_evaluate"
_HISTORY = 100


@router.get("/evaluations")
def history(request: Request, store: OpenStore) -> Response:
    with store.database.reading() as connection:
        return page(request, "evaluations.html", history=find_evaluations(connection, _HISTORY))


@router.get("/evaluation")
def report(request: Request, store: OpenStore, run: str = "", dag: str = _DAG_ID, download: bool = False) -> Response:
    """Airflow shows this tab on the runs of every DAG."""
    with store.database.reading() as connection:
        found = find_evaluations(connection, 1, run_id=run) if dag == _DAG_ID and run.isprintable() else []
        if not found:
            is_ours = dag == _DAG_ID
            message = (
                "This run has no report yet. If it has failed, the failed task's log says why."
                if is_ours
                else f"Only runs of {_DAG_ID} have a report."
            )
            return page(request, "message.html", message=message)
        others = find_evaluations(connection, _HISTORY, dataset=found[0].dataset)
    response = page(request, "evaluation.html", is_file=download, report=load_report(store, found[0]), history=others)
    if download:
        response.headers.update(attachment(f"keste-evaluation-{found[0].made_at:%Y-%m-%d-%H%M}.html"))
    return response
