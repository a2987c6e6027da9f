"""The page on which people rate tables: for a batch's audit, or for an evaluation's check on its judge."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response

from keste.store.evaluations import find_evaluations
from keste.workflows.rating import Audit, JudgeCheck, rate, waiting_for
from keste_ui.editing import Editor, MaybeEditor
from keste_ui.rendering import page
from keste_ui.storage import Name, OpenStore

router = APIRouter()


def _task(store: OpenStore, batch: Name = "", run: Name = "") -> Audit | JudgeCheck:
    if not run:
        return Audit(store, batch)
    with store.database.reading() as connection:
        if not (found := [each for each in find_evaluations(connection, 1, run_id=run) if each.is_of_tables]):
            raise HTTPException(404, "There is no such evaluation.")
    return JudgeCheck(store, found[0])


Task = Annotated[Audit | JudgeCheck, Depends(_task)]


@router.get("/rate")
def form(request: Request, store: OpenStore, task: Task, editor: MaybeEditor) -> Response:
    if not editor:
        return page(request, "message.html", message="Rating tables needs permission to edit the Dag keste_label.")
    if not (waiting := waiting_for(store, task, editor)):
        return page(request, "message.html", message="Nothing here waits for your rating.")
    return page(request, "rate.html", item=task.item(waiting[0]), left=len(waiting), questions=task.questions)


@router.post("/rate", status_code=204)
def save(
    store: OpenStore,
    editor: Editor,
    task: Task,
    item: Annotated[str, Body()],
    scores: Annotated[dict[str, dict[str, int]], Body()],
) -> None:
    rate(store, task, item, editor, scores)
