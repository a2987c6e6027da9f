"""An evaluation's report, and the history of them all."""

from fastapi import APIRouter, Request, Response

from keste.evaluation.agreement import check_judge
from keste.store.evaluations import find_evaluations
from keste.store.reviews import ratings_of
from keste.workflows.reports import load_report
from keste_operators.evaluate import report_name
from keste_ui.rendering import attachment, page
from keste_ui.storage import Name, OpenStore

router = APIRouter()

_DAG_IDS = ("keste_evaluate", "keste_train")
_HISTORY = 100


@router.get("/evaluations")
def history(request: Request, store: OpenStore) -> Response:
    with store.database.reading() as connection:
        return page(request, "evaluations.html", history=find_evaluations(connection, _HISTORY))


@router.get("/evaluation")
def report(
    request: Request, store: OpenStore, run: Name = "", dag: Name = _DAG_IDS[0], download: bool = False
) -> Response:
    """Airflow shows this tab on the runs of every DAG."""
    with store.database.reading() as connection:
        found = find_evaluations(connection, 1, run_id=report_name(dag, run))
        if not found:
            message = (
                "This run has no report yet. If it has failed, the failed task's log says why."
                if dag in _DAG_IDS
                else f"Only runs of {' and '.join(_DAG_IDS)} have a report."
            )
            return page(request, "message.html", message=message)
        others = find_evaluations(connection, _HISTORY, dataset=found[0].dataset)
        ratings = ratings_of(connection, found[0].predictions)
    made = load_report(store, found[0])
    people = check_judge(ratings, made.judged)
    template = "evaluation.html" if made.labels == "facts" else "table_evaluation.html"
    response = page(request, template, is_file=download, report=made, history=others, people=people)
    if download:
        response.headers.update(attachment(f"keste-evaluation-{found[0].made_at:%Y-%m-%d-%H%M}.html"))
    return response
