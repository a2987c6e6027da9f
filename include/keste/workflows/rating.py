"""People rate tables: a batch's labels in its audit, or an evaluation's predictions as a check on the judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from keste.caching import digest
from keste.errors import InputError
from keste.evaluation.agreement import ACCEPTED, AUDITORS, CRITERIA
from keste.store.articles import load_articles
from keste.store.evaluations import Evaluation
from keste.store.labels import labels_of
from keste.store.reviews import raters_by_item, ratings_of, save_rating
from keste.store.store import Store
from keste.types.article import Article
from keste.types.example import Prediction
from keste.types.review import Rating
from keste.types.table import Extraction, Table
from keste.workflows.datasets import load_examples
from keste.workflows.handover import get


@dataclass(frozen=True)
class Item:
    id: str
    article: Article
    tables: Sequence[Table]


class Audit:
    """Each label goes to two people, and neither sees what the other said."""

    questions = {ACCEPTED: ("The tables are supported by the text, and well formed", {1: "accept", 0: "reject"})}

    def __init__(self, store: Store, batch: str) -> None:
        self.subject, self._store = batch, store
        with store.database.reading() as connection:
            self._tables = {each.article_key: each.tables for each in labels_of(connection, batch, is_audited=True)}
        self.ids, self.enough = list(self._tables), AUDITORS

    def item(self, item_id: str) -> Item:
        with self._store.database.reading() as connection:
            article = load_articles(connection, [item_id])[0].article
        return Item(item_id, article, get(self._store, self._tables[item_id] or "", Extraction).tables)


class JudgeCheck:
    """Everybody gets the records in the same order, so that their ratings meet."""

    questions = {name: (words, {score: str(score) for score in range(1, 6)}) for name, words in CRITERIA.items()}

    def __init__(self, store: Store, evaluation: Evaluation) -> None:
        self.subject, self._store, self._dataset = evaluation.predictions, store, evaluation.dataset
        self._predictions = get(store, evaluation.predictions, list[Prediction])
        self.ids = sorted((str(at) for at, each in enumerate(self._predictions) if each.tables), key=digest)
        self.enough = 3  # As in the paper.

    def item(self, item_id: str) -> Item:
        article = load_examples(self._store, self._dataset)[int(item_id)].article
        return Item(item_id, article, self._predictions[int(item_id)].tables)


def waiting_for(store: Store, task: Audit | JudgeCheck, author: str) -> list[str]:
    with store.database.reading() as connection:
        raters = raters_by_item(ratings_of(connection, task.subject))
    return [each for each in task.ids if author not in raters[each] and len(raters[each]) < task.enough]


def rate(
    store: Store, task: Audit | JudgeCheck, item_id: str, author: str, scores: Mapping[str, dict[str, int]]
) -> None:
    """`scores` are by regime, and then by question."""
    regimes = {table.regime for table in task.item(item_id).tables} if item_id in task.ids else set()
    is_whole = all(own.keys() == task.questions.keys() for own in scores.values()) and scores.keys() == regimes
    if (
        not regimes
        or not is_whole
        or any(s not in task.questions[q][1] for own in scores.values() for q, s in own.items())
    ):
        raise InputError("answer every question for every regime")
    with store.database.writing() as connection:
        for regime, own in scores.items():
            save_rating(connection, task.subject, Rating(item_id, regime, author, own))
