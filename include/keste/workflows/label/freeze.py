"""Make a batch's labels, with their corrections, into a dataset that never changes."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace

from pydantic import TypeAdapter

from keste.batching import batched
from keste.caching import digest
from keste.corpus.overlap import HeldOut
from keste.errors import InputError, QualityError
from keste.evaluation.agreement import audit_results
from keste.labeling.card import card_lines, count_card
from keste.labeling.examples import labelled_example
from keste.labeling.splits import Member, assign_splits
from keste.labeling.t3 import Integrated
from keste.quality.datasets import check_dataset
from keste.store.articles import load_articles
from keste.store.checks import save_checks
from keste.store.labels import Batch, Label, audited_keys, find_batches, labels_of, members, save_splits, set_dataset
from keste.store.reviews import ratings_of
from keste.store.store import Store
from keste.types.example import Example
from keste.types.table import Extraction
from keste.workflows.datasets import benchmark_articles, put_examples, register_dataset
from keste.workflows.handover import get
from keste.workflows.publishing import current_reviews

log = logging.getLogger(__name__)


def freeze(store: Store, batch_id: str, run_id: str) -> str:
    """Returns the dataset's name, which comes from its content and its card."""
    with store.database.reading() as connection:
        batch, labels = find_batches(connection, id=batch_id)[0], labels_of(connection, batch_id)
        audited, audit = audited_keys(connection), audit_results(ratings_of(connection, batch_id))
    placed, benchmarks = _placed(store, batch_id), benchmark_articles(store)
    examples = {
        key: replace(example, split="audit" if key in audited else placed[key].split)
        for key, example in _examples(store, batch, [label for label in labels if not label.fault])
    }
    groups = {key: placed[key].group for key in examples}
    leaks = dict(_leaks(examples, placed, audited, benchmarks))
    examples = {key: example for key, example in sorted(examples.items()) if key not in leaks}
    if not examples:
        raise InputError(
            "no label is left to freeze: "
            + next((each.fault for each in labels if each.fault), "all are in benchmarks")
        )

    checks = check_dataset(examples, groups, benchmarks)
    with store.database.writing() as connection:
        save_checks(connection, run_id, "datasets", checks)
    if broken := [f"{check.rule} ({len(check.failed_rows)} times)" for check in checks if check.failed_rows]:
        raise QualityError(f"the dataset was not frozen: {'; '.join(broken)}")

    frozen = _with_distinct_ids(examples)
    left_out = Counter([*leaks.values(), *(f"because {label.fault}" for label in labels if label.fault)])
    card = count_card(frozen) | {"left_out": dict(left_out), "audit": list(map(asdict, audit))}
    name = f"t3-{digest(put_examples(store, frozen), card)[:12]}"
    register_dataset(store, name, frozen, "training", card=card)
    with store.database.writing() as connection:
        set_dataset(connection, batch_id, name)
    for line in (f"Froze the dataset {name}.", *card_lines(card)):
        log.info("%s", line)
    return name


def _placed(store: Store, batch: str) -> dict[str, Member]:
    """Every article of the batch, and every other that has a split, with that split."""
    with store.database.writing() as connection:
        found = TypeAdapter(list[Member]).validate_python(members(connection, batch))
        new = assign_splits((member for member in found if not member.split), found)
        save_splits(connection, new)
    return {member.key: replace(member, split=member.split or new[member.key]) for member in found}


def _examples(store: Store, batch: Batch, labels: list[Label]) -> Iterator[tuple[str, Example]]:
    teacher = " and ".join(batch.teachers.values())
    for some in batched(labels, 500):
        with store.database.reading() as connection:
            found = {stored.key: stored for stored in load_articles(connection, [each.article_key for each in some])}
            reviews = {key: current_reviews(connection, stored) for key, stored in found.items()}
        for label in (label for label in some if label.article_key in found):
            key, integrated = label.article_key, get(store, label.groups or "", Integrated)
            tables = get(store, label.tables or "", Extraction)
            yield key, labelled_example(found[key].article, teacher, integrated, tables, reviews[key])


def _leaks(
    examples: dict[str, Example], placed: dict[str, Member], audited: set[str], benchmarks: HeldOut
) -> Iterator[tuple[str, str]]:
    """Two groups may have merged since their splits were given. The training side then gives way."""
    held_out = HeldOut(example.article for example in examples.values() if example.split != "train")
    held_ties = {tie for key, m in placed.items() if m.split != "train" or key in audited for tie in m.ties}
    for key, example in examples.items():
        if benchmarks.original_of(example.article):
            yield key, "as copies of a benchmark's articles"
        elif example.split == "train" and (
            held_ties.intersection(placed[key].ties) or held_out.original_of(example.article)
        ):
            yield key, "as copies of validation or audit articles"


def _with_distinct_ids(examples: dict[str, Example]) -> list[Example]:
    """Two sources may number their articles alike."""
    counts = Counter(example.article.id for example in examples.values())
    return [
        e if counts[e.article.id] == 1 else replace(e, article=replace(e.article, id=f"{e.article.id}-{key[:8]}"))
        for key, e in examples.items()
    ]
