"""Show an article to a reviewer, and keep what they decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from keste.errors import ConflictError, InputError
from keste.extraction.document import Document
from keste.labeling.corrections import corrected, standing_decisions
from keste.labeling.edits import Edit, Editor, renaming
from keste.labeling.t3 import Integrated
from keste.store.articles import StoredArticle, load_articles
from keste.store.labels import Label, labels_of
from keste.store.reviews import add_review, lock_article
from keste.store.store import Store
from keste.types.review import Review
from keste.types.table import Extraction
from keste.workflows.handover import get
from keste.workflows.publishing import current_reviews, publish_corrected, uncorrected


@dataclass(frozen=True)
class Desk:
    """The `extraction` is a batch's `label` or, with none, what is published. The reviews are laid over it."""

    stored: StoredArticle
    document: Document
    extraction: Extraction
    reviews: list[Review]
    label: Label | None = None
    integrated: Integrated | None = None


def open_desk(store: Store, connection: Connection, key: str, batch: str | None) -> Desk | None:
    if not (found := load_articles(connection, [key])):
        return None
    stored, integrated = found[0], None
    label = next(iter(labels_of(connection, batch, article_key=key)), None) if batch else None
    if label and label.tables and label.groups:
        extraction, integrated = get(store, label.tables, Extraction), get(store, label.groups, Integrated)
    else:
        label, extraction = None, uncorrected(store, stored)
    document, reviews = Document(stored.article), current_reviews(connection, stored)
    return Desk(stored, document, corrected(document, extraction, reviews), reviews, label, integrated)


def state_of(desk: Desk) -> str:
    """What a page was made from. A save from a page that is out of date is refused."""
    return f"{desk.stored.version}:{len(desk.reviews)}:{desk.label.tables if desk.label else desk.stored.extraction}"


def save_edits(store: Store, key: str, batch: str | None, seen: str, author: str, edits: Sequence[Edit]) -> None:
    """All of the edits are one review, which is published in the same transaction."""
    with store.database.writing() as connection:
        lock_article(connection, key)
        if not (desk := open_desk(store, connection, key, batch)):
            raise InputError("there is no such article: it may have been removed")
        if seen != state_of(desk):
            raise ConflictError(
                "the article or its facts have changed since this page was loaded, so this was not saved"
            )
        if not (desk.label or desk.stored.extraction):
            raise InputError("this article has no tables yet: it can be reviewed after the next run of keste_tabulate")
        others = [dispute.other for dispute in desk.integrated.disputes if dispute.other] if desk.integrated else []
        editor, renamings = Editor(desk.document, desk.extraction.facts, standing_decisions(desk.reviews), others), []
        for edit in edits:
            if edit.action in ("header", "title"):
                renamings.append(renaming(desk.extraction.tables, desk.extraction.facts, edit))
            elif edit.action != "reopen":
                editor.apply(edit)
        is_complete = next(
            (edit.action == "done" for edit in reversed(edits) if edit.action in ("done", "reopen")), None
        )
        review = Review(
            author, datetime.now(UTC), desk.stored.version, (*editor.decisions,), (*renamings,), is_complete
        )
        add_review(connection, key, len(desk.reviews), review)
        if desk.stored.extraction:
            publish_corrected(store, connection, desk.stored, uncorrected(store, desk.stored))
