"""The review queue, and the page on which an article's facts are corrected."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request, Response

from keste.evaluation.agreement import AUDITORS, audit_results
from keste.extraction.tables.cells import FactCells, fact_cells
from keste.labeling.corrections import standing_decisions
from keste.labeling.edits import Edit
from keste.labeling.t3 import Dispute
from keste.store.articles import load_articles
from keste.store.labels import Label, find_batches, labels_of
from keste.store.reviews import completed_keys, raters_by_item, ratings_of
from keste.types.fact import KINDS, SECTORS, STATUSES
from keste.types.review import is_complete
from keste.workflows.handover import get
from keste.workflows.label.t3 import Tuples
from keste.workflows.review import Desk, open_desk, save_edits, state_of
from keste_ui.editing import Editor, MaybeEditor
from keste_ui.rendering import page
from keste_ui.storage import Name, OpenStore

router = APIRouter()

_SHOWN = 50


@dataclass(frozen=True)
class _Row:
    cells: FactCells
    action: str | None
    dispute: Dispute | None
    other: FactCells | None


@router.get("/reviews")
def queue(request: Request, store: OpenStore, batch: Name = "") -> Response:
    with store.database.reading() as connection:
        batches = find_batches(connection)
        if not (current := next((each for each in batches if batch in ("", each.id)), None)):
            return page(request, "reviews.html", batch=None)
        labels, reviewed = labels_of(connection, current.id), completed_keys(connection)
        waiting = _in_review_order(labels, reviewed)
        articles = {
            each.key: each.article for each in load_articles(connection, [w.article_key for w in waiting[:_SHOWN]])
        }
        ratings = ratings_of(connection, current.id)
    return page(
        request,
        "reviews.html",
        batch=current,
        batches=batches,
        labels=labels,
        waiting=waiting,
        articles=articles,
        reviewed=sum(label.article_key in reviewed for label in labels),
        audit=audit_results(ratings),
        rated=sum(min(len(raters), AUDITORS) for raters in raters_by_item(ratings).values()),
    )


@router.get("/review/{key}")
def review(request: Request, store: OpenStore, editor: MaybeEditor, key: Name, batch: Name = "") -> Response:
    with store.database.reading() as connection:
        if not (desk := open_desk(store, connection, key, batch)):
            raise HTTPException(404, "There is no such article. It may have been removed.")
        waiting = (
            _in_review_order(labels_of(connection, batch), completed_keys(connection) | {key}) if desk.label else []
        )
    return page(
        request,
        "review.html",
        desk=desk,
        rows=_rows(desk),
        state=state_of(desk),
        editor=editor,
        is_complete=is_complete(desk.reviews),
        following=next(iter(waiting), None),
        tuples=get(store, desk.label.tuples, Tuples) if desk.label and desk.label.tuples else {},
        choices={"status": STATUSES, "kind": KINDS, "sector": SECTORS},
    )


@router.post("/review/{key}", status_code=204)
def save(
    store: OpenStore,
    editor: Editor,
    key: Name,
    seen: Annotated[str, Body()],
    edits: Annotated[list[Edit], Body(min_length=1, max_length=5000)],
    batch: Name = "",
) -> None:
    save_edits(store, key, batch, seen, editor, edits)


def _in_review_order(labels: list[Label], reviewed: set[str]) -> list[Label]:
    """Disagreements first. Those drawn for the audit are rated as the teacher made them, and never corrected here."""
    waiting = (each for each in labels if each.tables and each.article_key not in reviewed and not each.is_audited)
    return sorted(waiting, key=lambda label: (-label.disputes, not label.facts, label.position))


def _rows(desk: Desk) -> list[_Row]:
    decisions = standing_decisions(desk.reviews)
    actions = {decision.place.start: decision.action for decision in decisions}
    disputes = {dispute.place.start: dispute for dispute in desk.integrated.disputes} if desk.integrated else {}
    rejected = [decision.fact for decision in decisions if decision.action == "reject" and decision.fact]
    rows = []
    for fact in sorted([*desk.extraction.facts, *rejected], key=lambda fact: fact.place.start):
        action = actions.get(fact.place.start)
        dispute = None if action else disputes.get(fact.place.start)
        other = fact_cells(desk.document, dispute.other) if dispute and dispute.other else None
        rows.append(_Row(fact_cells(desk.document, fact), action, dispute, other))
    return rows
