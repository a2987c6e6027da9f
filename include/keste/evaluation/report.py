"""An evaluation's results, as they are stored and shown."""

from dataclasses import dataclass, field
from datetime import datetime

from keste.evaluation.statistics import Difference, Estimate, Verdict

JOURNALISTIC_VALUE = "journalistic_value"
DECIDING = ("coverage", "accuracy", "precision")

# Each measure's name, and what it means.
EXPLAINED = {
    "coverage": ("Coverage", "The share of labelled facts found with the right figure, subject and event."),
    "accuracy": ("Accuracy", "The share of filled cells that are right."),
    "precision": ("Precision", "The share of the facts given that match a labelled one."),
    "compression": ("Compression", "The share of rows that repeat no other row."),
    "structure": ("Structure", "Clear headers, one type of value in each column, and whole rows."),
    JOURNALISTIC_VALUE: ("Journalistic Value", "A judge model's rating of how useful the tables are in a newsroom."),
}  # fmt: skip
# Those of answers and of descriptions.
TABLE_MEASURES = {
    "em": ("Exact match", "The share of questions answered exactly, or rightly left unanswered."),
    "f1": ("F1", "How many of the right answer's words the given one has, and how few others."),
    "chrf": ("chrF", "Runs of characters shared with the nearest reference."),
    "bleu": ("BLEU", "Runs of words shared with the nearest reference."),
    "attributable": ("Attributable", "The share of the sentences written that pass the check against their table."),
    "plan_to_table": ("Blueprint to table", "The chrF of the blueprint against its table."),
    "text_to_plan": ("Text to blueprint", "The chrF of the text against its own blueprint."),
    "plan_to_reference": ("Blueprint to reference", "The chrF of the blueprint against one made from a reference."),
}


@dataclass(frozen=True)
class Comparison:
    """Two systems on the same records."""

    first: dict[str, Estimate]
    second: dict[str, Estimate]
    differences: dict[str, Difference]


@dataclass(frozen=True)
class Share:
    name: str
    count: int
    out_of: int
    among: str = ""
    stage: str = ""


@dataclass(frozen=True)
class Line:
    """A labelled fact beside the predicted one. Either may be missing."""

    labelled: str | None
    predicted: str | None
    fault: str | None


@dataclass(frozen=True)
class WorstArticle:
    id: str
    title: str | None
    measures: dict[str, float]
    lines: list[Line]


@dataclass(frozen=True)
class Analysis:
    stages: list[Share] = field(default_factory=list)
    errors: list[Share] = field(default_factory=list)
    breakdowns: dict[str, list[Share]] = field(default_factory=dict)
    worst: list[WorstArticle] = field(default_factory=list)
    failures: dict[str, int] = field(default_factory=dict)  # A language model's unusable answers, by kind.


@dataclass(frozen=True)
class Summary:
    """One system on one benchmark. `unjudged` says why Journalistic Value is not measured, where it is not."""

    records: int
    measures: dict[str, Estimate]
    counts: dict[str, int]
    fields: list[Share]
    regimes: Comparison | None
    unjudged: str | None


@dataclass(frozen=True)
class Report:
    """`change` compares the `baseline` with the `system`. The first evaluation on a benchmark has none."""

    run_id: str
    made_at: datetime
    benchmark: str
    system: str
    baseline: str | None
    verdict: Verdict | None
    change: Comparison | None
    summary: Summary
    ablations: dict[str, Comparison]
    analysis: Analysis
    judged: list[dict[str, float]] = field(default_factory=list)  # Each record's Journalistic Value, by regime.
    labels: str = "facts"  # Or questions, or descriptions. Those have `groups`: by breakdown, group and measure.
    groups: dict[str, dict[str, dict[str, Estimate]]] = field(default_factory=dict)
