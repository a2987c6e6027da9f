"""Pair predicted statements with the right ones, and say what is right in each. docs/evaluation.md gives the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose

from keste.evaluation.statements import TEXT_FIELDS, Keys, Phrase, Statement
from keste.kazakh.cleaning import clean
from keste.kazakh.grammar import find_figures
from keste.kazakh.terms import overlap
from keste.types.fact import Span

_HALF, _THIRD = 0.5, 1 / 3
_OPEN_UNITS = {"count", "other"}


@dataclass(frozen=True)
class Pair:
    """`gold` is None for an invented statement. `right` says which fields agree, and `fact` whether it matches."""

    gold: Statement | None
    predicted: Statement
    right: dict[str, bool]


def pair_up(gold: Sequence[Statement], predicted: Sequence[Statement], unscored: Sequence[Span]) -> list[Pair]:
    """Each right statement is paired at most once, so saying a thing twice gains nothing."""
    numbers, own_numbers = list(map(_number, gold)), list(map(_number, predicted))
    candidates = [
        (p, g)
        for p, each in enumerate(predicted)
        for g, label in enumerate(gold)
        if (numbers[g] == own_numbers[p] or _at_same_place(label, each)) and _may_pair(label, each, unscored)
    ]
    candidates.sort(key=lambda pair: _closeness(gold[pair[1]], predicted[pair[0]]), reverse=True)
    partners: dict[int, int] = {}
    for p, g in candidates:
        if p not in partners and g not in partners.values():
            partners[p] = g
    unscored_numbers = {float(f.number) for span in unscored for f in find_figures(clean(span.text).text, alone=True)}
    return [
        _compared(gold[partners[p]], each, gold) if p in partners else Pair(None, each, {"fact": False})
        for p, each in enumerate(predicted)
        if p in partners or not _is_unscored(each, unscored, unscored_numbers)
    ]


def same_period(gold: Phrase, predicted: Phrase) -> bool:
    if gold.iso and gold.iso == predicted.iso:
        return True
    return gold.numbers == predicted.numbers and _same_words(gold, predicted)


def shares_half(part: Keys, whole: Keys) -> bool:
    return len(part & whole) >= _HALF * len(part)


def _compared(gold: Statement, predicted: Statement, all_gold: Sequence[Statement]) -> Pair:
    right = {"value": _same_amount(gold, predicted)}
    if gold.fact and predicted.fact:
        right |= {name: _same_words(gold.fields[name], predicted.fields[name]) for name in TEXT_FIELDS}
        right["event"] &= gold.fields["event"].is_negative == predicted.fields["event"].is_negative
        right["period"] = same_period(gold.period, predicted.period)
        right |= {
            name: getattr(gold.fact, name) == getattr(predicted.fact, name) for name in ("status", "kind", "sector")
        }
        says_it = right["subject"] and right["event"]
    else:
        says_it = _row_says_it(gold, predicted)
    right["place"] = not _fits_another_better(gold, predicted, all_gold)
    return Pair(gold, predicted, right | {"fact": right["value"] and says_it and right["place"]})


def _row_says_it(gold: Statement, predicted: Statement) -> bool:
    """A row does not say which of its words are the subject, so it must hold the right ones and not much else."""
    shared = gold.words & predicted.words
    is_padded = len(shared) < _THIRD * len(predicted.words - gold.period.keys)
    if is_padded or _contradicts(gold, predicted):
        return False
    if not gold.fields:
        return len(shared) >= _THIRD * len(gold.words)
    subject, event = gold.fields["subject"].keys, gold.fields["event"].keys
    return shares_half(subject, shared) and shares_half(subject | event, shared)


def _contradicts(gold: Statement, predicted: Statement) -> bool:
    def is_denied(statement: Statement) -> bool:
        return any(each.is_negative for each in statement.cells or statement.fields.values())

    is_opposite = {gold.direction, predicted.direction} == {"up", "down"}
    return is_opposite or is_denied(gold) != is_denied(predicted) or predicted.bound not in (None, "about", gold.bound)


def _fits_another_better(gold: Statement, predicted: Statement, all_gold: Sequence[Statement]) -> bool:
    """Swapped values: the words beside this figure are another figure's, in place of its own or as well."""
    foreign, lacking = predicted.signature - gold.signature, gold.signature - predicted.signature
    if not foreign or not gold.amount:
        return False
    own = _fit(gold, predicted)
    rivals = (other for other in all_gold if other.amount != gold.amount and foreign & other.signature)
    best = max((_fit(other, predicted) for other in rivals), default=0)
    names_both = best == own > 0 and not predicted.fact
    return names_both or (best > own and bool(lacking))


def _closeness(gold: Statement, predicted: Statement) -> tuple[bool, float]:
    return _at_same_place(gold, predicted), _fit(gold, predicted)


def _fit(gold: Statement, predicted: Statement) -> float:
    return overlap(gold.signature, predicted.signature)


def _same_words(gold: Phrase, predicted: Phrase) -> bool:
    return (
        bool(gold.text) == bool(predicted.text)
        and overlap(gold.keys or gold.numbers, predicted.keys or predicted.numbers) >= _HALF
    )


def _same_amount(gold: Statement, predicted: Statement) -> bool:
    """A cell may leave its unit to the header. A fact must give it."""
    one, other = gold.amount, predicted.amount
    if not one or not other:
        return one == other
    is_unsaid = (one.unit == "count" and not gold.fact) or (other.unit == "count" and not predicted.fact)
    same_unit = one.unit == other.unit or {one.unit, other.unit} == _OPEN_UNITS or is_unsaid
    return same_unit and isclose(one.number, other.number) and isclose(one.high or 0, other.high or 0)


def _number(statement: Statement) -> str | None:
    return f"{statement.amount.number:.9g}" if statement.amount else None


def _value(statement: Statement) -> Span | None:
    return statement.fact.value if statement.fact else None


def _at_same_place(gold: Statement, predicted: Statement) -> bool:
    one, other = _value(gold), _value(predicted)
    return bool(one and other and one.overlaps(other))


def _may_pair(gold: Statement, predicted: Statement, unscored: Sequence[Span]) -> bool:
    """Two facts pair by their place in the text, or by their number where the predicted one quotes a repeat."""
    value = _value(predicted)
    if not (value and gold.fact):
        return bool(gold.amount) or bool(gold.words & predicted.words)
    return _at_same_place(gold, predicted) or any(map(value.overlaps, unscored))


def _is_unscored(statement: Statement, unscored: Sequence[Span], numbers: set[float]) -> bool:
    if value := _value(statement):
        return any(map(value.overlaps, unscored))
    return bool(statement.amount and statement.amount.number in numbers)
