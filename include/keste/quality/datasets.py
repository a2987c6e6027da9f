"""What a dataset must be before it is frozen."""

from collections.abc import Mapping, Sequence

from great_expectations import expectations as expect

from keste.corpus.overlap import HeldOut
from keste.quality.gate import run_gate
from keste.types.check import Check
from keste.types.example import Example

_RULES = {
    "in_benchmark": "an article is a copy of one in a benchmark",
    "in_held_out": "a training article is a copy of one in the validation or audit split",
    "group_is_split": "a training article has a near-duplicate in another split",
    "is_misquoted": "a label is not a quotation from its article",
}


def check_dataset(examples: Mapping[str, Example], groups: Mapping[str, str], benchmarks: HeldOut) -> list[Check]:
    """Both mappings are by the article's key. A copy has the same address, or half of the same text."""
    others: Sequence[str] = [key for key, example in examples.items() if example.split != "train"]
    held_out, held_groups = HeldOut(examples[key].article for key in others), {groups[key] for key in others}
    rows = [
        {
            "in_benchmark": bool(benchmarks.original_of(e.article)),
            "in_held_out": e.split == "train" and bool(held_out.original_of(e.article)),
            "group_is_split": e.split == "train" and groups[key] in held_groups,
            "is_misquoted": not all(span.quotes(e.article.text) for fact in e.article.facts for span in fact.spans()),
        }
        for key, e in examples.items()
    ]
    return run_gate(
        rows, {words: expect.ExpectColumnValuesToBeInSet(column=c, value_set=[False]) for c, words in _RULES.items()}
    )
