"""What a fact must be before it is published."""

from collections.abc import Sequence

from great_expectations import expectations as expect

from keste.quality.gate import run_gate
from keste.types.article import Article
from keste.types.check import Check
from keste.types.fact import ISO_PERIOD, UNITS, Fact


def check_facts(facts: Sequence[tuple[Article, Fact]]) -> list[Check]:
    rules = {
        "a field is not a quotation from the article": expect.ExpectColumnValuesToBeInSet(
            column="is_quoted", value_set=[True]
        ),
        "a fact has no subject": expect.ExpectColumnValuesToBeBetween(column="subject_pieces", min_value=1),
        "a unit is unknown": expect.ExpectColumnValuesToBeInSet(column="unit", value_set=list(UNITS)),
        "a range runs backwards": expect.ExpectColumnValuesToBeBetween(column="range_width", min_value=0),
        "a period is not in ISO form": expect.ExpectColumnValuesToMatchRegex(
            column="period", regex=f"^(?:{ISO_PERIOD})?$"
        ),
    }
    return run_gate([_row(article, fact) for article, fact in facts], rules)


def _row(article: Article, fact: Fact) -> dict[str, object]:
    value = fact.value
    return {
        "is_quoted": all(span.quotes(article.text) for span in fact.spans()),
        "subject_pieces": len(fact.subject),
        "unit": value.unit if value else "other",
        "range_width": float(value.high - value.number) if value and value.high is not None else 0.0,
        "period": (fact.period.iso if fact.period else None) or "",
    }
