"""Turn labels into the linker's targets."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from keste.extraction.document import Document
from keste.extraction.linker.config import LONGEST_SPAN, POINTED_FIELDS, TAGS
from keste.extraction.linker.network import LinkerNetwork
from keste.extraction.linker.reading import Reading, sentences_to_read
from keste.types.article import LabelledArticle, TaggedText
from keste.types.fact import KINDS, SECTORS, STATUSES, Fact, Span

_STEM_LETTERS = 5


@dataclass(frozen=True)
class FactTarget:
    subject: list[range]
    spans: dict[str, list[range] | None]  # Every right answer, as words. None is an empty field.
    choices: dict[str, int]


@dataclass(frozen=True)
class FactExample:
    """`facts` and `rejected` are by figure number. Unscored figures are in neither."""

    reading: Reading
    facts: dict[int, FactTarget]
    rejected: list[int]


@dataclass(frozen=True)
class TagExample:
    reading: Reading
    tags: Tensor


def fact_example(network: LinkerNetwork, article: LabelledArticle) -> FactExample | None:
    """None for an article with no figure to learn from."""
    document = Document(article)
    labels = {document.figure_of(fact.value): fact for fact in article.facts if fact.value}
    unscored = {document.figure_of(span) for span in article.unscored} - set(labels)
    sentences = sentences_to_read(document, network.config)
    if {figure for sentence in sentences for figure in sentence.figures} <= unscored:
        return None
    reading = network.read(document, sentences)
    stems = [reading.word(at).lower()[:_STEM_LETTERS] for at in range(len(reading.words))]
    figures = [(at, figure) for at, figure in enumerate(reading.figures) if figure not in unscored]
    facts = {at: _target(reading, stems, labels[figure]) for at, figure in figures if figure in labels}
    return FactExample(reading, facts, [at for at, _ in figures if at not in facts])


def tag_example(network: LinkerNetwork, tagged: TaggedText) -> TagExample:
    document = Document(tagged)
    reading = network.read(document, document.sentences)
    tags = torch.zeros(len(reading.words), dtype=torch.long)
    for entity in tagged.entities:
        for at, word in enumerate(reading.words_in(*document.range(entity))):
            tags[word] = TAGS.index(f"{'I' if at else 'B'}-{entity.kind}")
    return TagExample(reading, tags)


def _target(reading: Reading, stems: list[str], fact: Fact) -> FactTarget:
    def words(span: Span) -> range:
        return reading.words_in(*reading.document.range(span))

    spans: dict[str, list[range] | None] = dict.fromkeys(POINTED_FIELDS)
    for field in POINTED_FIELDS:
        if span := getattr(fact, field):
            labelled = words(span)[-LONGEST_SPAN:]
            spans[field] = [labelled] if field == "event" else list(_mentions(stems, span, labelled))
    choices = {
        "status": STATUSES.index(fact.status),
        "kind": KINDS.index(fact.kind),
        "sector": SECTORS.index(fact.sector),
    }
    return FactTarget(list(filter(None, map(words, fact.subject))), spans, choices)


def _mentions(stems: list[str], span: Span, labelled: range) -> Iterator[range]:
    """A place or time is as right at any of its mentions, in any case, as at the labelled one."""
    wanted = [stems[at] for at in labelled] or [word.lower()[:_STEM_LETTERS] for word in span.text.split()]
    for start in range(len(stems)):
        if stems[start : start + len(wanted)] == wanted:
            yield range(start, start + len(wanted))
