"""chrF and BLEU against the best reference, the share of sentences that pass the check, and the blueprint analysis."""

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from keste.describe.blueprints import blueprint_of, blueprint_text
from keste.describe.prompt import request_for
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import known_language
from keste.types.description import Described, Description

_CHRF, _BLEU = CHRF(), BLEU(effective_order=True)


def score_description(item: Described, made: Description) -> dict[str, float]:
    """All that was written counts, also what the check withholds from a reader."""
    sheet, text = Sheet(item.table, known_language(item.lang)), whole_text(made)
    scores = {"attributable": len(made.sentences) / (len(made.sentences) + len(made.withheld) or 1)}
    if item.references:
        scores |= {"chrf": chrf(text, *item.references), "bleu": _best(_BLEU, text, item.references)}
    if plan := blueprint_text(made.blueprint):
        scores |= {"plan_to_table": chrf(plan, request_for(sheet).messages[0][1]), "text_to_plan": chrf(text, plan)}
        if wanted := list(
            filter(None, (blueprint_text(blueprint_of(each, sheet.language)) for each in item.references))
        ):
            scores["plan_to_reference"] = chrf(plan, *wanted)
    return scores


def whole_text(made: Description) -> str:
    return " ".join(each.text for each in (*made.sentences, *made.withheld))


def chrf(text: str, *references: str) -> float:
    return _best(_CHRF, text, references)


def _best(measure: BLEU | CHRF, text: str, references: tuple[str, ...]) -> float:
    return max(measure.sentence_score(text, [reference]).score for reference in references) / 100
