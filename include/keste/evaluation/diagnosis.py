"""Where facts are lost, and what kinds of error are made. It needs labelled facts on both sides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from keste.evaluation.matching import Pair
from keste.evaluation.statements import Statement
from keste.extraction.document import Document
from keste.types.example import Prediction
from keste.types.fact import Fact

STAGES = {
    "grammar": "Grammar: no figure was proposed there",
    "linker": "Linker: the figure was not taken for a fact",
    "verification": "Verification: the row was removed",
    "repeats": "Repeats: it was taken for a fact already given",
    "reading": "Grammar: the number or unit was misread",
    "linking": "Linker: the subject or event is wrong, or is another figure's",
}
# Each kind of error, the stage that makes it, and what it is counted out of.
ERRORS = {
    "missed": ("Missed", "several: see the stages", "labelled facts"),
    "invented": ("Invented: a figure that is no fact", "linker", "predicted facts"),
    "number": ("Wrong number", "grammar", "facts found"),
    "unit": ("Wrong unit", "grammar", "facts found"),
    "subject": ("Wrong subject", "linker", "facts found"),
    "period": ("Wrong period", "linker", "facts found"),
    "coreference": ("Coreference", "linker", "facts with a field in the sentence before"),
    "scattered": ("Scattered evidence", "linker", "facts with a field further away"),
    "speculation": ("Speculation taken as fact", "linker", "plans and conditions"),
}


@dataclass(frozen=True)
class Diagnosis:
    lost: Counter[str]
    errors: Counter[str]
    chances: Counter[str]


def diagnose(document: Document, gold: Sequence[Statement], pairs: Sequence[Pair], prediction: Prediction) -> Diagnosis:
    found = {pair.gold: pair for pair in pairs if pair.gold}
    lost = Counter(_stage(document, each.fact, found.get(each), prediction) for each in gold if each.fact)
    outcomes = [("missed", each not in found) for each in gold] + [("invented", not pair.gold) for pair in pairs]
    outcomes += [outcome for pair in found.values() for outcome in _outcomes(document, pair)]
    return Diagnosis(
        lost, Counter(kind for kind, is_wrong in outcomes if is_wrong), Counter(kind for kind, _ in outcomes)
    )


def _stage(document: Document, fact: Fact, pair: Pair | None, prediction: Prediction) -> str:
    value = fact.value
    if pair:
        return "kept" if pair.right["fact"] else "linking" if pair.right["value"] else "reading"
    if not value or not document.figure_of(value):
        return "grammar"
    if any(removal.figure and removal.figure.overlaps(value) for removal in prediction.removed):
        return "verification"
    return "repeats" if any(repeat.overlaps(value) for repeat in prediction.repeats) else "linker"


def _outcomes(document: Document, pair: Pair) -> Iterator[tuple[str, bool]]:
    """Each kind of error that this pair could show, and whether it does."""
    gold, predicted = pair.gold and pair.gold.fact, pair.predicted.fact
    if not (gold and gold.value and predicted and predicted.value):
        return
    same_number = (gold.value.number, gold.value.high) == (predicted.value.number, predicted.value.high)
    yield "number", not same_number
    yield "unit", same_number and not pair.right["value"]
    yield from ((name, not pair.right[name]) for name in ("subject", "period"))
    if gold.status != "reported":
        yield "speculation", predicted.status == "reported"
    home = document.sentence_of(gold.value).index
    spans = {"subject": gold.subject, "period": filter(None, [gold.period]), "scope": filter(None, [gold.scope])}
    distances = {
        name: max((abs(document.sentence_of(s).index - home) for s in each), default=0) for name, each in spans.items()
    }
    for kind, names in (
        ("coreference", [name for name, distance in distances.items() if distance == 1]),
        ("scattered", [name for name, distance in distances.items() if distance > 1]),
    ):
        if names:
            yield kind, not all(pair.right[name] for name in names)
