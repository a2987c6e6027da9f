"""Exact match and F1 of an answer to a question."""

import math
import re
from collections import Counter

from keste.types.question import Answer, Question


def score_answer(question: Question, given: Answer) -> dict[str, float]:
    """A computed answer is compared as a number. Where the table holds none, only none is right."""
    if question.number is not None and given.number is not None:
        is_right = math.isclose(given.number, question.number, rel_tol=1e-3)
        return {"em": float(is_right), "f1": float(is_right)}
    wanted, got = _words(right_text(question)), _words(given.answer)
    shared = (Counter(wanted) & Counter(got)).total()
    return {"em": float(wanted == got), "f1": 2 * shared / (len(wanted) + len(got)) if wanted or got else 1.0}


def right_text(question: Question) -> str | None:
    return question.answer if question.answer or question.number is None else f"{question.number:.15g}"


def _words(text: str | None) -> list[str]:
    return re.findall(r"-?\d+(?:[.,]\d+)*|\w+", (text or "").casefold())
