"""What lies behind the means: stages, kinds of error, breakdowns, and the worst articles."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from keste.evaluation.diagnosis import ERRORS, STAGES, diagnose
from keste.evaluation.matching import Pair
from keste.evaluation.report import Analysis, Line, Share, WorstArticle
from keste.evaluation.scoring import RecordScore, compare
from keste.evaluation.statements import Statement
from keste.extraction.document import Document
from keste.types.example import Example, Prediction
from keste.types.table import count_failures

_WORST = 5
_LENGTHS = ((1500, "under 1,500 characters"), (4000, "1,500 to 4,000 characters"))
_FAULTS = ("value", "subject", "event", "period", "scope", "status")


def analyse(examples: Sequence[Example], predictions: Sequence[Prediction], scores: Sequence[RecordScore]) -> Analysis:
    lost, errors, chances = Counter[str](), Counter[str](), Counter[str]()
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for example, prediction in zip(examples, predictions, strict=True):
        gold, pairs = compare(example, prediction)
        if example.tables is None and prediction.facts is not None:
            diagnosis = diagnose(Document(example.article), gold, pairs, prediction)
            lost, errors, chances = lost + diagnosis.lost, errors + diagnosis.errors, chances + diagnosis.chances
        matched = {pair.gold for pair in pairs if pair.right["fact"]}
        for statement in gold:
            for breakdown, group in _groups(example, statement).items():
                outcomes[breakdown][group].append(statement in matched)
    ranked = sorted((at for at, score in enumerate(scores) if _badness(score)), key=lambda at: -_badness(scores[at]))
    return Analysis(
        stages=[Share(words, lost[stage], lost.total()) for stage, words in STAGES.items() if lost],
        errors=[
            Share(name, errors[kind], chances[kind], among, stage)
            for kind, (name, stage, among) in ERRORS.items()
            if chances
        ],
        breakdowns={name: _shares(groups) for name, groups in outcomes.items()},
        worst=[_worst(examples[at], predictions[at], scores[at]) for at in ranked[:_WORST]],
        failures=dict(count_failures(failure for prediction in predictions for failure in prediction.failures)),
    )


def _groups(example: Example, statement: Statement) -> dict[str, str]:
    length = next((words for limit, words in _LENGTHS if len(example.article.text) < limit), "over 4,000 characters")
    if statement.column:
        return {"column": statement.column}
    groups = {"sector": statement.fact.sector, "status": statement.fact.status} if statement.fact else {}
    return {**groups, "unit": statement.amount.unit if statement.amount else "no figure", "article length": length}


def _shares(groups: dict[str, list[bool]]) -> list[Share]:
    return sorted(
        (Share(group, sum(found), len(found)) for group, found in groups.items()), key=lambda share: -share.out_of
    )


def _badness(score: RecordScore) -> int:
    """Facts missed and facts wrongly given. By shares, the worst would all be articles with one fact."""
    counts = Counter(score.counts)
    return counts["gold"] + counts["predicted"] - 2 * counts["matched"]


def _worst(example: Example, prediction: Prediction, score: RecordScore) -> WorstArticle:
    gold, pairs = compare(example, prediction)
    found = {pair.gold: pair for pair in pairs if pair.gold}
    lines = [
        Line(_said(each), _said(found[each].predicted), _fault(found[each]))
        if each in found
        else Line(_said(each), None, "missed")
        for each in gold
    ]
    lines += [Line(None, _said(pair.predicted), "invented") for pair in pairs if not pair.gold]
    return WorstArticle(example.article.id, example.article.title, score.measures, lines)


def _said(statement: Statement) -> str:
    return " · ".join(
        filter(None, [statement.text, *(each.text for each in statement.cells or statement.fields.values())])
    )


def _fault(pair: Pair) -> str | None:
    wrong = [name for name in _FAULTS if not pair.right.get(name, True)]
    return "wrong " + ", ".join(wrong) if wrong else None if pair.right["fact"] else "says something else"
