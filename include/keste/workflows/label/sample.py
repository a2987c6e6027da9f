"""Choose the articles to label, and those of them to audit."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from keste.batching import batched
from keste.caching import digest
from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.extractive import ExtractiveEngine
from keste.extraction.generative.engine import GenerativeEngine
from keste.extraction.recipe import Recipe
from keste.labeling.sampling import in_drawing_order, stratum
from keste.store.articles import StoredArticle, has_articles, load_articles
from keste.store.labels import Candidate, Label, add_batch, candidates, labels_of, mark_audited
from keste.store.reviews import reviewed_keys
from keste.store.store import Store
from keste.workflows.datasets import benchmark_articles
from keste.workflows.ingest import ingest_sample
from keste.workflows.label.teachers import serving_teachers, teacher_name
from keste.workflows.serving import serving_recipe, stored_pipeline

log = logging.getLogger(__name__)

_POOL = 4  # The least sure articles are chosen among so many times as many.
_MOST_AUDITED = 0.1


@dataclass(frozen=True)
class Draw:
    size: int = 2000
    teacher: str = "extractive"
    least_sure: bool = False
    source: str | None = None
    since: date | None = None
    until: date | None = None


def sample_articles(store: Store, draw: Draw) -> str:
    """Returns the batch's id. The same form on the same articles is the same batch, which a new run takes up again.

    Every corrected article comes in, beside the `size` that are drawn.
    """
    teachers = serving_teachers(store, draw.teacher)
    names = {engine: teacher_name(recipe) for engine, recipe in teachers.items()}
    with store.database.reading() as connection:
        if not has_articles(connection):
            log.info("The store is empty: adding the %d sample articles.", ingest_sample(store)["new"])
        found, reviewed = candidates(connection, draw.source, draw.since, draw.until), reviewed_keys(connection)
        batch = digest(names, draw, [(each.key, each.version) for each in found])[:12]
        earlier = [label.article_key for label in labels_of(connection, batch)]
    strata = {each.key: stratum(each.sector, each.published, each.length) for each in found}
    drawn = list(_outside_benchmarks(store, earlier)) if earlier else _drawn(store, draw, found, strata, reviewed)
    corrected = sorted((reviewed & strata.keys()) - {each.key for each in drawn})
    if not (chosen := [*drawn, *_outside_benchmarks(store, corrected)]):
        raise InputError("no stored article fits the form, apart from copies of those in benchmarks")
    with store.database.writing() as connection:
        add_batch(
            connection, batch, names, [Label(batch, s.key, s.version, at, strata[s.key]) for at, s in enumerate(chosen)]
        )
    log.info(
        "Batch %s: %d of %d articles (%d distinct), of which reviewers have corrected %d.",
        *(batch, len(chosen), len(found), len({each.group for each in found}), sum(s.key in reviewed for s in chosen)),
    )
    calls = _count_calls(store, teachers["generative"], chosen) if "generative" in teachers else 0
    log.info(
        "It needs %d answers from a language model%s.", calls, ", and more for any that is cut off" if calls else ""
    )
    return batch


def choose_audit(store: Store, batch: str, size: int) -> int:
    """A stratified sample of the labels that have tables. Corrected articles are too valuable to keep from training."""
    with store.database.writing() as connection:
        labelled, reviewed = labels_of(connection, batch), reviewed_keys(connection)
        if earlier := sum(each.is_audited for each in labelled):
            return earlier
        strata = {
            each.article_key: each.stratum for each in labelled if each.facts and each.article_key not in reviewed
        }
        chosen = in_drawing_order(strata)[: min(size, max(1, int(_MOST_AUDITED * len(strata))))]
        mark_audited(connection, batch, chosen)
    return len(chosen)


def _drawn(
    store: Store, draw: Draw, found: Sequence[Candidate], strata: Mapping[str, str], reviewed: set[str]
) -> list[StoredArticle]:
    """One article of each group of near-duplicates that has no corrected one."""
    taken = {each.group for each in found if each.key in reviewed}
    firsts = {each.group: each.key for each in reversed(found) if each.group not in taken}
    in_order = _outside_benchmarks(store, in_drawing_order({key: strata[key] for key in firsts.values()}))
    pool = list(islice(in_order, draw.size * (_POOL if draw.least_sure else 1)))
    return (_least_sure(store, pool) if draw.least_sure else pool)[: draw.size]


def _outside_benchmarks(store: Store, keys: Sequence[str]) -> Iterator[StoredArticle]:
    held_out = benchmark_articles(store)
    for some in batched(keys, 500):
        with store.database.reading() as connection:
            found = load_articles(connection, some)
        yield from (stored for stored in found if not held_out.original_of(stored.article))


def _least_sure(store: Store, pool: Sequence[StoredArticle]) -> list[StoredArticle]:
    engine = stored_pipeline(store, serving_recipe(store, "extractive")).engine
    assert isinstance(engine, ExtractiveEngine)
    doubts: list[float] = []
    for some in batched(pool, 25):
        doubts += engine.doubts([Document(stored.article) for stored in some])
        if len(doubts) % 200 == 0:
            log.info("The linker has read %d of %d candidates.", len(doubts), len(pool))
    return [pool[at] for at in sorted(range(len(pool)), key=lambda at: -doubts[at])]


def _count_calls(store: Store, recipe: Recipe, chosen: Sequence[StoredArticle]) -> int:
    engine = stored_pipeline(store, recipe).engine
    assert isinstance(engine, GenerativeEngine)
    return sum(engine.count_calls([Document(each.article) for each in some], "static") for some in batched(chosen, 100))
