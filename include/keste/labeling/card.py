"""A frozen dataset's card."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from keste.types.example import Example
from keste.types.table import REGIMES


def count_card(examples: Sequence[Example]) -> dict[str, Any]:
    return {
        "facts": sum(len(example.article.facts) for example in examples),
        "splits": dict(Counter(example.split for example in examples)),
        "regimes": {r: sum(any(t.regime == r for t in example.layouts) for example in examples) for r in REGIMES},
        "origins": dict(Counter(map(_origin, examples))),
    }


def card_lines(card: Mapping[str, Any]) -> Iterator[str]:
    yield f"Facts: {card['facts']}."
    for name, words in (
        ("splits", "Articles"),
        ("regimes", "Articles with tables"),
        ("origins", "Labels"),
        ("left_out", "Left out"),
    ):
        if card[name]:
            yield f"{words}: " + "; ".join(f"{count} {kind}" for kind, count in card[name].items()) + "."
    for each in card["audit"]:
        (low, high), kappa = each["interval"], "not defined" if each["kappa"] is None else f"{each['kappa']:.2f}"
        yield (
            f"Audit of the {each['regime']} tables: both reviewers accepted {each['accepted']} of {each['items']}"
            f" (95%: {low:.0%} to {high:.0%}). Fleiss' κ: {kappa}."
        )
    if not card["audit"]:
        yield "It has not been audited."


def card_text(name: str, articles: int, card: Mapping[str, Any] | None) -> str:
    lines = (
        [f"{articles} articles, each as a `text` and its Markdown `table` in a `regime`.", *card_lines(card)]
        if card
        else []
    )
    return "\n".join([f"# {name}", "", *(f"- {line}" for line in lines), ""])


def _origin(example: Example) -> str:
    origin = example.origin
    reviewed = "reviewed in full" if origin.is_reviewed else "reviewed in part" if origin.reviewers else "not reviewed"
    return f"made by {origin.made_by}, {reviewed}"
