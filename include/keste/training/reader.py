"""Train a new reader, or go on training one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from transformers import set_seed

from keste.ask.reader.config import ReaderConfig
from keste.ask.reader.features import view_questions
from keste.ask.reader.network import ReaderNetwork
from keste.batching import batched
from keste.errors import InputError
from keste.extraction.pretrained import best_device
from keste.extraction.tables.sheet import Sheet
from keste.training.loop import Phase, Watch, fit
from keste.training.presets import Schedule, reader_preset
from keste.training.reader_labels import label_of
from keste.training.reader_loss import Asked, ReaderLoss
from keste.training.reader_pretraining import MaskedLoss, sql_questions, table_window
from keste.types.curves import Curves
from keste.types.question import Question

_QUESTIONS_AT_ONCE, _QUERIES = 24, 6
_TYPICAL = 20  # tables
_WHOLE_LAYERS_RATE = 1e-4
_K1, _B = 1.5, 0.75  # BM25's usual constants


@dataclass(frozen=True)
class ReaderRecipe:
    """The head first learns alone on the unchanged encoder, which is cheap; then the adapter joins it."""

    config: ReaderConfig = field(default_factory=ReaderConfig)
    head: Schedule = field(default_factory=lambda: Schedule(2e-3, 2, epochs=4, warm_up_steps=100, checkpoint_steps=500))
    adapter: Schedule = field(default_factory=lambda: reader_preset("default"))
    methods: tuple[str, ...] = ()


def train_reader(
    questions: Sequence[Question], folder: Path, recipe: ReaderRecipe, watch: Watch, start: Path | None = None
) -> Curves:
    """With a reader to `start` from, its shape stays. A phase of no epochs is left out."""
    set_seed(recipe.adapter.seed)
    if start:
        network, adapted = ReaderNetwork.load_adapted(start, is_trainable=True)
    else:
        adapted = (network := ReaderNetwork(recipe.config)).add_adapter()
    network.to(best_device())
    examples = list(_examples(network, questions))
    if not examples:
        raise InputError("no question has an answer that follows from its table, so there is nothing to learn")
    watch.tell(f"Learning from {sum(len(each.labels) for each in examples)} of {len(questions)} questions.")
    if not start:
        network.standardise([each.view for each in examples[:: 1 + len(examples) // _TYPICAL]])
    curves = _pretrain(network, list(dict.fromkeys(each.view.table.sheet for each in examples)), recipe, watch)
    if _trains_whole_layers(recipe) or (start and network.has_own_layers):
        network.save_upper_layers(folder)
    network.quantise(for_training=True)
    if recipe.head.epochs:
        curves = curves.then(_fit_head(network, examples, recipe.head, watch))
    if recipe.adapter.epochs:
        network.encoder.frozen_layers, network.encoder.memo = network.config.frozen_layers, {}
        _remember(network, examples)
        examples = _with_rivals(network, examples) if "contrastive" in recipe.methods else examples
        phase = _phase("adapter", examples, recipe.adapter)
        curves = curves.then(fit(ReaderLoss(network, recipe.methods), phase, watch))
    network.save(adapted, folder)
    return curves


def _fit_head(network: ReaderNetwork, examples: Sequence[Asked], schedule: Schedule, watch: Watch) -> Curves:
    adapter = [weights for weights in network.encoder.parameters() if weights.requires_grad]
    network.encoder.requires_grad_(False)
    network.encoder.frozen_layers, network.encoder.memo = network.config.layers, {}
    _remember(network, examples)
    curves = fit(ReaderLoss(network), _phase("head", examples, schedule), watch)
    for weights in adapter:
        weights.requires_grad_(True)
    return curves


def _remember(network: ReaderNetwork, examples: Sequence[Asked]) -> None:
    """All at once, since the short texts of one step make batches too small to be quick."""
    texts = (each for example in examples for each in (example.view.table.texts, example.view.questions))
    network.encoder.remember({window for each in texts for window in each.windows})


def _trains_whole_layers(recipe: ReaderRecipe) -> bool:
    return "sql" in recipe.methods and "adapter_only" not in recipe.methods


def _pretrain(network: ReaderNetwork, sheets: Sequence[Sheet], recipe: ReaderRecipe, watch: Watch) -> Curves:
    curves, schedule, dice = Curves(), replace(recipe.adapter, epochs=1), random.Random(recipe.adapter.seed)
    if "mlm" in recipe.methods:
        windows = [table_window(network, sheet) for sheet in sheets]
        curves = fit(MaskedLoss(network), _phase("masked", windows, replace(schedule, batch_size=8)), watch)
    if {"sql", "adapter_only"} & set(recipe.methods):
        queries = list(
            _examples(network, [query for sheet in sheets for query in sql_questions(sheet, dice, _QUERIES)])
        )
        own = network.upper_layers().values() if _trains_whole_layers(recipe) else ()
        for weights in own:
            weights.requires_grad_(True)
        schedule = replace(schedule, learning_rate=_WHOLE_LAYERS_RATE) if own else schedule
        curves = curves.then(fit(ReaderLoss(network), _phase("sql", queries, schedule), watch)) if queries else curves
        for weights in own:
            weights.requires_grad_(False)
    return curves


def _examples(network: ReaderNetwork, questions: Sequence[Question]) -> Iterator[Asked]:
    by_table = defaultdict(list)
    for question in questions:
        by_table[question.table].append(question)
    for table, own in by_table.items():
        sheet = Sheet(table)
        labelled = [(question, label) for question in own if table.rows and (label := label_of(question, sheet))]
        for batch in batched(sorted(labelled, key=lambda each: each[0].group or ""), _QUESTIONS_AT_ONCE):
            asked, labels = zip(*batch, strict=True)
            yield Asked(network.view(sheet, [question.question for question in asked]), asked, labels)


def _with_rivals(network: ReaderNetwork, examples: Sequence[Asked]) -> list[Asked]:
    places = [(each, at) for each in examples for at, label in enumerate(each.labels) if label.program.cells]
    texts = [each.questions[at].question for each, at in places]
    nearest = nearest_others(texts, [id(each) for each, _ in places], [each.questions[0].question for each in examples])
    rivals = (
        Asked(view_questions(each.view.table, [text], network.tokenize), [each.questions[at]], [each.labels[at]])
        for (each, at), text in ((places[number], texts[number]) for number in nearest)
    )
    return [replace(each, rival=rival) for each, rival in zip(examples, rivals, strict=True)]


def nearest_others(texts: Sequence[str], owners: Sequence[int], queries: Sequence[str]) -> list[int]:
    """For each query, the text that BM25 ranks first, of those that have another owner than the very best."""
    words = CountVectorizer(token_pattern=r"\w+")
    counts = words.fit_transform(texts).astype(float)
    lengths, holders = np.asarray(counts.sum(1)).ravel(), np.bincount(counts.indices)
    damping = np.repeat(_K1 * (1 - _B + _B * lengths / lengths.mean()), np.diff(counts.indptr))
    rarity = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
    counts.data = rarity[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
    groups, found = np.array(owners), []
    for query in words.transform(queries):
        scores = (counts @ query.T).toarray().ravel()
        found.append(int(np.where(groups == groups[scores.argmax()], -1, scores).argmax()))
    return found


def _phase(name: str, examples: Sequence[object], schedule: Schedule) -> Phase:
    dice = random.Random(schedule.seed)
    return Phase(
        name, [each for _ in range(schedule.epochs) for each in dice.sample(examples, len(examples))], schedule
    )
