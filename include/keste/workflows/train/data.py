"""What a run learns from and is measured on, and whether the two may be used together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from keste.caching import digest
from keste.corpus.overlap import HeldOut
from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.generative.schema import Schema
from keste.formats.articles import read_articles
from keste.store.articles import articles_with_facts
from keste.store.models import learned_by_lineage
from keste.store.store import Store
from keste.training import WRITTEN_ARTICLES
from keste.training.pairs import has_labels_for
from keste.training.presets import SMOKE_EXAMPLES
from keste.types.article import Article
from keste.types.example import Example, Prediction
from keste.workflows.datasets import benchmark_articles, load_examples
from keste.workflows.train.plan import Form

_HELD_OUT = 10  # one in so many
_MOST_HELD_OUT = 200
_FEWEST_REHEARSED, _REHEARSED_AND_LABELLED = 60, 300
_SAME_AS_OUTPUT = 0.9


def usable_examples(examples: Sequence[Example], form: Form, schema: Schema) -> list[Example]:
    usable = [example for example in examples if example.split != "audit"]
    if form.reviewed_only:
        usable = [_reviewed_part(example, form) for example in usable if example.origin.reviewers]
        usable = [example for example in usable if form.target == "linker" or example.origin.is_reviewed]
        if not usable:
            how = "" if form.target == "linker" else " in full"
            raise InputError(f"no article of {form.dataset} has been reviewed{how}")
    if form.target == "linker":
        usable = [example for example in usable if example.tables is None]
    elif form.target in ("static", "dynamic"):
        usable = [example for example in usable if has_labels_for(example, schema, form.target)]
    if not any(example.article.facts or example.tables for example in usable):
        wanted = {"linker": "facts, which the linker needs", "static": f"the columns {', '.join(schema.headers)}"}
        raise InputError(f"{form.dataset} has no article labelled with {wanted.get(form.target, 'dynamic tables')}")
    return usable


def divide(examples: Sequence[Example], form: Form) -> tuple[list[Example], list[Example]]:
    """For training and for validation. A frozen dataset has its own split. A linker needs none but for a verdict."""
    if any(example.split for example in examples):
        training, held_out = (
            [e for e in examples if (e.split or "train") == split] for split in ("train", "validation")
        )
    elif form.target == "linker" and form.benchmark:
        training, held_out = list(examples), []
    else:
        shuffled = sorted(examples, key=lambda example: digest(example.article.text))
        count = min(len(examples) // _HELD_OUT, _MOST_HELD_OUT)
        training, held_out = shuffled[count:], shuffled[:count]
        learned = HeldOut(example.article for example in training)
        is_copy = [bool(learned.original_of(example.article)) for example in held_out]
        training += [example for example, copy in zip(held_out, is_copy, strict=True) if copy]
        held_out = [example for example, copy in zip(held_out, is_copy, strict=True) if not copy]
    if not training:
        raise InputError(f"all the usable articles of {form.dataset} are in its validation split")
    return (few(training), few(held_out)[:1]) if form.preset == "smoke" else (training, held_out)


def few(examples: Sequence[Example]) -> list[Example]:
    """The shortest that have labels, for a smoke run."""
    return sorted(examples, key=lambda e: (not (e.article.facts or e.tables), len(e.article.text)))[:SMOKE_EXAMPLES]


def to_rehearse(store: Store, form: Form, labelled: int, taken: Sequence[Example]) -> list[Article]:
    """The user's own stored articles, since the text that the linker was trained on cannot ship. Then Keste's own.

    None is in this run's dataset, or in any benchmark.
    """
    count = 1 if form.preset == "smoke" else max(_FEWEST_REHEARSED, _REHEARSED_AND_LABELLED - labelled)
    barred = HeldOut(example.article for example in taken), benchmark_articles(store)
    with store.database.reading() as connection:
        stored = [each.article for each in articles_with_facts(connection, 2 * count + len(taken))]
    written = [each for each in read_articles(WRITTEN_ARTICLES) if isinstance(each, Article)]
    free = (article for article in stored + written if not any(each.original_of(article) for each in barred))
    return list(islice(free, count))


def check_apart(store: Store, name: str, benchmark: HeldOut, training: Sequence[Example], start: str | None) -> None:
    """What the linker that it starts from has learned counts too."""
    with store.database.reading() as connection:
        earlier = learned_by_lineage(connection, start)
    learned = {"the training data": training}
    learned |= {f"what the model {model} was trained on": load_examples(store, key) for model, key in earlier.items()}
    for words, examples in learned.items():
        if copies := [(e.article, same) for e in examples if (same := benchmark.original_of(e.article))]:
            raise InputError(
                f"the benchmark {name} overlaps {words} in {len(copies)} articles: {copies[0][0].id} is a copy of its"
                f" {copies[0][1].id}. `keste datasets import FILE --training` leaves out what the benchmarks hold"
            )


def check_independent(name: str, examples: Sequence[Example], predictions: Sequence[Prediction]) -> None:
    """People never agree with a model on every span and cell. In short tables of a user's schema they nearly may."""
    pairs = zip(examples, predictions, strict=True)
    same = [_is_output(example, prediction) for example, prediction in pairs if example.article.facts or example.tables]
    if same and sum(same) >= (1 if examples[0].is_literal else _SAME_AS_OUTPUT) * len(same):
        raise InputError(
            f"the labels of the benchmark {name} are the serving model's own output, in {sum(same)} of {len(same)}"
            " articles, so no model could beat it there. Have them reviewed first"
        )


def _is_output(example: Example, prediction: Prediction) -> bool:
    if example.tables is None and prediction.facts is not None:
        return example.article.facts == prediction.facts
    regimes = {table.regime for table in prediction.tables}
    labelled = [table.rows for table in example.tables or example.layouts if table.regime in regimes]
    return bool(labelled) and labelled == [table.rows for table in prediction.tables]


def _reviewed_part(example: Example, form: Form) -> Example:
    """Figures that nobody decided on count neither as facts nor as none."""
    if example.origin.is_reviewed or form.target != "linker":
        return example
    document, decided = Document(example.article), example.origin.decided
    spans = (document.span(figure.start, figure.end) for figure in document.figures)
    unscored = tuple(s for s in spans if not any(start < s.end and s.start < end for start, end in decided))
    facts = tuple(fact for fact in example.article.facts if not any(map(fact.place.overlaps, unscored)))
    return replace(example, article=replace(example.article, facts=facts, unscored=unscored))
