"""The chance that each of some stored facts is the one that a question asks for."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from keste.extraction.chunks import Vectors
from keste.kazakh import lexicon
from keste.types.record import FactRecord

WordVectors = Callable[[Sequence[str]], list[Vectors]]

_SHARES = re.compile(lexicon.words(lexicon.load("foreign")["shares"]) + "|%", re.IGNORECASE)
_USUAL_LIKENESS = 0.4  # stands in for that of a scope that a fact lacks


class Signs(NamedTuple):
    """`said` is how far the question's words are met around the fact. `subject` and `scope` are the other way round."""

    nearness: float
    said: float
    subject: float
    scope: float
    is_other_kind: float
    lacks_a_number: float


# Fitted by `benchmarks.store_fit`. The last is the score of there being no such fact.
_WEIGHTS, _NO_FACT = Signs(4.76, 10.61, 5.08, 3.26, -1.13, -1.2), 11.89


def signs_of(question: str, near: Sequence[tuple[float, FactRecord]], vectors_of: WordVectors) -> list[Signs]:
    """Each record comes with its `nearness`."""
    texts = list({text for _, record in near for text in _texts(record)})
    asked, *vectors = vectors_of([question, *texts])
    likeness = {text: asked @ words.T for text, words in zip(texts, vectors, strict=True)}
    return [
        Signs(
            share,
            said=np.hstack([likeness[text] for text in _texts(record)]).max(1).mean(),
            subject=likeness[record.subject].max(0).mean(),
            scope=likeness[record.scope].max(0).mean() if record.scope else _USUAL_LIKENESS,
            is_other_kind=(record.unit in ("%", "pp")) != bool(_SHARES.search(question)),
            lacks_a_number=not numbers_in(question) <= numbers_in(_all_said(record)),
        )
        for share, record in near
    ]


def chances(signs: Sequence[Signs]) -> list[float]:
    """What they leave of 1 is the chance that it is none of them."""
    scores = np.dot(signs, _WEIGHTS)
    return list(np.exp(scores - np.logaddexp.reduce([*scores, _NO_FACT])))


def numbers_in(text: str) -> set[int]:
    return set(map(int, re.findall(r"\d{1,18}", text)))


def _texts(record: FactRecord) -> list[str]:
    return list(filter(None, [record.subject, record.scope, record.sentence, record.title]))


def _all_said(record: FactRecord) -> str:
    return " ".join(map(str, [*_texts(record), record.value, record.period, record.period_iso, record.published]))
