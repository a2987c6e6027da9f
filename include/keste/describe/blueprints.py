"""The paper's blueprints, made from reference texts, and the target that a model learns to write."""

import re
from collections.abc import Iterable, Iterator, Sequence

from keste.describe.outline import YEAR
from keste.describe.wording import words
from keste.kazakh.language import Language
from keste.kazakh.terms import overlap
from keste.types.description import Step

CANDIDATES = 5
VERBALIZATION = "Verbalization"
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_TARGET = re.compile(rf"(?:Blueprint:(?P<plan>.*?))?(?:{VERBALIZATION}(?: \(\w+\))?:(?P<text>.*))?", re.DOTALL)
_CLAUSE_END = re.compile(r"[.;](?: |$)|, (?:and|but|while|whereas|followed by|compared (?:with|to)|а|но|тогда как|ал) ")
_ANSWER = re.compile(rf"(?<![\w-]){NUMBER.pattern}(?: ?%| percent)?(?![\w-])|(?<=\w )[A-ZА-ЯӘҒҚӨҰҮІ][\w-]+")


def blueprint_of(reference: str, language: Language) -> list[Step]:
    """One pair for each proposition that has one."""
    chosen = (_best(_candidates(each, language), each, reference) for each in propositions(reference))
    return list({step.answer: step for step in chosen if step}.values())


def propositions(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if len(clause.split()) > 1]


def _candidates(proposition: str, language: Language) -> Iterator[Step]:
    """Each asks for one of its numbers or names."""
    asking = words(language)["asking"]
    for answer in sorted(_ANSWER.finditer(proposition), key=lambda each: not each[0][0].isdigit())[:CANDIDATES]:
        kind = "year" if YEAR.fullmatch(answer[0]) else "number" if answer[0][0].isdigit() else "name"
        question = f"{proposition[: answer.start()]}{asking[kind]}{proposition[answer.end() :]}?"
        yield Step(question[0].upper() + question[1:], answer[0])


def usable(candidates: Iterable[Step], reference: str) -> list[Step]:
    """The paper's filters: a question, an answer that it does not give away, and no number that the reference lacks."""
    numbers = set(NUMBER.findall(reference))
    return [
        step
        for step in candidates
        if step.question.endswith("?")
        and step.answer.strip()
        and step.answer.lower() not in step.question.lower()
        and numbers.issuperset(NUMBER.findall(f"{step.question} {step.answer}"))
    ]


def _best(candidates: Iterable[Step], proposition: str, reference: str) -> Step | None:
    """For each answer, the pair nearest to the proposition. Of those, the one nearest to the reference."""
    by_answer = {
        step.answer: step for step in sorted(usable(candidates, reference), key=lambda s: _nearness(s, proposition))
    }
    return max(
        by_answer.values(),
        key=lambda step: (step.answer[0].isdigit(), not YEAR.fullmatch(step.answer), _nearness(step, reference)),
        default=None,
    )


def _nearness(step: Step, text: str) -> float:
    return overlap(*(set(re.findall(r"\w+", each.lower())) for each in (f"{step.question} {step.answer}", text)))


def blueprint_text(steps: Sequence[Step]) -> str:
    return " | ".join(f"{step.answer}. {step.question}" for step in steps)


def target_text(steps: Sequence[Step] | None, text: str, language: Language) -> str:
    return text if steps is None else f"Blueprint: {blueprint_text(steps)} {VERBALIZATION} ({language}): {text}"


def read_target(written: str) -> tuple[list[Step], str]:
    """A blueprint that never ends leaves no text."""
    if not (parts := _TARGET.fullmatch(written.strip())):
        return [], written.strip()
    pairs = (pair.strip().partition(". ") for pair in (parts["plan"] or "").split("|"))
    return [Step(question, answer) for answer, _, question in pairs if question], (parts["text"] or "").strip()
