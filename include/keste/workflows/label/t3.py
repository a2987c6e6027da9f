"""The three steps of Text-Tuple-Table. Each stores an object for each article, and does only those that have none."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keste.batching import MOST_SHARDS, batched, key_ranges
from keste.extraction.document import Document
from keste.extraction.pipeline import Pipeline
from keste.extraction.tables.layout import group_facts, lay_out
from keste.extraction.themes import ThemeFinder
from keste.labeling.t3 import Integrated, integrate
from keste.store.articles import StoredArticle, load_articles
from keste.store.labels import Label, Step, find_batches, labels_of, save_step
from keste.store.store import Store
from keste.types.table import Extraction
from keste.workflows.handover import get, put
from keste.workflows.label.teachers import teachers_of
from keste.workflows.publishing import uncorrected
from keste.workflows.serving import stored_pipeline

log = logging.getLogger(__name__)

Shard = tuple[str, str]  # The first and last key.
Tuples = dict[str, Extraction]  # By teacher.

_AT_ONCE = 25


def plan_shards(store: Store, batch: str, size: int) -> list[Shard]:
    with store.database.reading() as connection:
        return key_ranges(
            sorted(each.article_key for each in labels_of(connection, batch, tables=None)), size, MOST_SHARDS
        )


def extract_tuples(store: Store, batch: str, shard: Shard) -> None:
    with store.database.reading() as connection:
        teachers = teachers_of(store, find_batches(connection, id=batch)[0])
    pipelines = {engine: stored_pipeline(store, recipe) for engine, recipe in teachers.items()}
    for _, articles in _waiting(store, batch, shard, "tuples"):
        found = {engine: _tuples(store, pipeline, articles) for engine, pipeline in pipelines.items()}
        for at, stored in enumerate(articles):
            tuples = {engine: replace(each[at], tables=()) for engine, each in found.items()}
            fault = "a teacher's answers could not be read" if any(each.unread for each in tuples.values()) else None
            _save(store, batch, stored, "tuples", put(store, tuples, Tuples, "labels"), fault=fault)


def integrate_tuples(store: Store, batch: str, shard: Shard) -> None:
    finder = ThemeFinder()
    for labels, articles in _waiting(store, batch, shard, "groups"):
        documents = [Document(stored.article) for stored in articles]
        found = [list(get(store, label.tuples or "", Tuples).values()) for label in labels]
        integrated = list(map(integrate, documents, found))
        themes = group_facts(finder, documents, [each.facts for each in integrated])
        for stored, each, own in zip(articles, integrated, themes, strict=True):
            key = put(store, replace(each, themes=own), Integrated, "labels")
            _save(store, batch, stored, "groups", key, facts=len(each.facts), disputes=len(each.disputes))


def lay_out_tables(store: Store, batch: str, shard: Shard) -> None:
    for labels, articles in _waiting(store, batch, shard, "tables"):
        for label, stored in zip(labels, articles, strict=True):
            found = get(store, label.groups or "", Integrated)
            tables = lay_out(Document(stored.article), found.themes)
            made = Extraction(stored.article.id, tuple(found.facts), tables, tuple(found.removed))
            _save(store, batch, stored, "tables", put(store, made, Extraction, "labels"))


def _tuples(store: Store, pipeline: Pipeline, articles: Sequence[StoredArticle]) -> list[Extraction]:
    """What this very teacher has extracted already is not extracted again."""
    fingerprint = pipeline.recipe.fingerprint()
    new = pipeline.extract(stored.article for stored in articles if stored.recipe != fingerprint)
    return [uncorrected(store, stored) if stored.recipe == fingerprint else next(new) for stored in articles]


def _waiting(store: Store, batch: str, shard: Shard, step: Step) -> Iterator[tuple[list[Label], list[StoredArticle]]]:
    with store.database.reading() as connection:
        found = labels_of(connection, batch, **{step: None})
    waiting = {label.article_key: label for label in found if shard[0] <= label.article_key <= shard[1]}
    for number, keys in enumerate(batched(waiting, _AT_ONCE), 1):
        with store.database.reading() as connection:
            articles = [each for each in load_articles(connection, keys) if each.version == waiting[each.key].version]
        yield [waiting[stored.key] for stored in articles], articles
        if number % 4 == 0 or number * _AT_ONCE >= len(waiting):
            log.info(
                "The %s of %d of this shard's %d articles are done.",
                step,
                min(number * _AT_ONCE, len(waiting)),
                len(waiting),
            )


def _save(store: Store, batch: str, stored: StoredArticle, step: Step, key: str, **values: object) -> None:
    with store.database.writing() as connection:
        save_step(connection, batch, stored, step, key, **values)
