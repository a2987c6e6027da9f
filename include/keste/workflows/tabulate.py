"""From stored articles to published facts: preprocess, extract in shards, check, publish.

Each step asks the database what is not yet done, so any step can be killed and run again.
"""

import logging
from collections import Counter

from keste.batching import MOST_SHARDS, batched, key_ranges
from keste.errors import InputError, QualityError
from keste.extraction.recipe import Recipe
from keste.formats.jsonl import read_extraction, to_json
from keste.kazakh.dates import today
from keste.store.articles import StoredArticle, has_articles, load_articles, set_quarantine
from keste.store.checks import save_checks
from keste.store.drafts import Draft, State, drafts_in, make_due, save_draft, set_state, waiting_keys
from keste.store.facts import claim_draft, replace_facts
from keste.store.store import Store
from keste.types.check import reasons_by_row
from keste.types.table import Extraction, count_failures
from keste.workflows.ingest import ingest_sample
from keste.workflows.publishing import publish_corrected, rows_of
from keste.workflows.serving import lasting_pipeline

log = logging.getLogger(__name__)

Shard = tuple[str, str]  # The first and last key.

_CHECKED_AT_ONCE = 500
_SAVED_AT_ONCE = 25
_UNREAD = "none of the model's answers could be read, so it is not known whether there are facts"


def preprocess(store: Store, recipe: Recipe, run_id: str, shard_size: int, most_old: int | None = None) -> list[Shard]:
    """Quarantine the waiting articles that fail the gate, and divide the others into shards.

    After a promotion, only `most_old` articles are done again in one run, so that the night's news is not held up.
    """
    if not recipe.reads_kazakh:
        raise InputError("the store holds Kazakh articles, so KESTE_SCHEMA must name a schema for Kazakh")
    with store.database.writing() as connection:
        if due := make_due(connection, recipe.fingerprint(), most_old):
            log.info("%d articles of an earlier model or earlier rules are extracted again.", due)
    with store.database.reading() as connection:
        if not has_articles(connection):
            log.info("The store is empty: adding the %d sample articles.", ingest_sample(store)["new"])
        waiting = waiting_keys(connection, recipe.fingerprint())
    passed = [key for keys in batched(waiting, _CHECKED_AT_ONCE) for key in _check_articles(store, keys, run_id)]
    shards = key_ranges(passed, shard_size, MOST_SHARDS)
    log.info(
        "%d articles to extract in %d shards; %d quarantined.", len(passed), len(shards), len(waiting) - len(passed)
    )
    return shards


def extract_shard(store: Store, recipe: Recipe, shard: Shard) -> dict[str, int]:
    pipeline, fingerprint = lasting_pipeline(store, recipe), recipe.fingerprint()
    with store.database.reading() as connection:
        waiting = waiting_keys(connection, fingerprint, shard)
    counts: Counter[str] = Counter()
    removed: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for keys in batched(waiting, _SAVED_AT_ONCE):
        with store.database.reading() as connection:
            batch = load_articles(connection, keys)
        extractions = list(pipeline.extract(stored.article for stored in batch))
        objects = [store.objects.put("tables", to_json(extraction).encode(), ".json") for extraction in extractions]
        with store.database.writing() as connection:
            for stored, key in zip(batch, objects, strict=True):
                save_draft(connection, stored, fingerprint, key)
        counts.update(articles=len(batch), facts=sum(len(extraction.facts) for extraction in extractions))
        removed.update(removal.reason for extraction in extractions for removal in extraction.removed)
        failures += count_failures(failure for extraction in extractions for failure in extraction.failures)
        log.info(
            "Extracted %d of this shard's %d articles: %d facts.", counts["articles"], len(waiting), counts["facts"]
        )
    for reason, count in removed.most_common():
        log.info("Verification removed %d cells: %s.", count, reason)
    for kind, count in failures.most_common():
        log.warning("%d of the model's answers were %s.", count, kind)
    return dict(counts | failures, removed_cells=removed.total())


def check_drafts(store: Store, run_id: str) -> int:
    """Pass or hold each new draft, and return how many were held."""
    held = 0
    while batch := _load_drafts(store, "new"):
        from keste.quality.facts import check_facts

        rows = [(draft, stored.article, fact) for draft, stored, extraction in batch for fact in extraction.facts]
        checks = check_facts([(article, fact) for _, article, fact in rows])
        reasons = {rows[row][0]: reason for row, reason in reasons_by_row(checks).items()}
        reasons |= {draft: _UNREAD for draft, _, each in batch if each.unread and not each.tables}
        with store.database.writing() as connection:
            save_checks(connection, run_id, "facts", checks)
            for draft, stored, _ in batch:
                set_state(connection, draft, "held" if draft in reasons else "passed", reasons.get(draft))
                if draft in reasons:
                    log.warning("Holding back article %s: %s.", stored.article.id, reasons[draft])
        held += len(reasons)
    return held


def publish(store: Store, held: int) -> dict[str, int]:
    """Publish what passed. Only then does anything that was `held` fail the run."""
    counts = Counter(articles=0, facts=0)
    while batch := _load_drafts(store, "passed"):
        rows = [rows_of(stored, extraction) for _, stored, extraction in batch]
        with store.database.writing() as connection:
            for (draft, stored, extraction), own in zip(batch, rows, strict=True):
                if claim_draft(connection, draft):
                    if (facts := publish_corrected(store, connection, stored, extraction)) is None:
                        replace_facts(connection, stored.key, draft.extraction, own)
                    counts.update(articles=1, facts=len(own) if facts is None else facts)
    log.info("Published %d facts from %d articles.", counts["facts"], counts["articles"])
    if held:
        raise QualityError(
            f"the facts of {held} articles failed the quality gate and were not published: see `keste status`"
        )
    return dict(counts)


def _check_articles(store: Store, keys: list[str], run_id: str) -> list[str]:
    from keste.quality.articles import check_articles

    with store.database.reading() as connection:
        batch = load_articles(connection, keys)
    checks = check_articles([stored.article for stored in batch], today())
    reasons = reasons_by_row(checks)
    with store.database.writing() as connection:
        save_checks(connection, run_id, "articles", checks)
        for row, reason in reasons.items():
            log.warning("Quarantined article %s: %s.", batch[row].article.id, reason)
            set_quarantine(connection, batch[row], reason)
    return [stored.key for row, stored in enumerate(batch) if row not in reasons]


def _load_drafts(store: Store, state: State) -> list[tuple[Draft, StoredArticle, Extraction]]:
    with store.database.reading() as connection:
        found = drafts_in(connection, state, _CHECKED_AT_ONCE)
        articles = {stored.key: stored for stored in load_articles(connection, [d.article_key for d in found])}
    return [
        (d, articles[d.article_key], read_extraction(store.objects.get(d.extraction)))
        for d in found
        if d.article_key in articles and articles[d.article_key].version == d.version
    ]
