"""From what a reviewer does on the page to the decisions that are kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.links import read_period
from keste.kazakh.grammar import find_figures
from keste.labeling.corrections import facts_in
from keste.types.fact import KINDS, SECTORS, STATUSES, Fact, Span, Value
from keste.types.review import Decision, Renaming
from keste.types.table import Table

Action = Literal[
    "accept", "reject", "unsure", "add", "take_other", "done", "reopen", "header", "title",
    "value", "subject", "more_subject", "event", "period", "scope", "status", "kind", "sector",
]  # fmt: skip

_CHOICES = {"status": STATUSES, "kind": KINDS, "sector": SECTORS}
_LONGEST_FIELD = 400
_LONGEST_HEADING = 120
_MOST_PIECES = 3


@dataclass(frozen=True)
class Edit:
    """`at` is where the fact's figure starts, or a table's number. `selection` is what is selected in the text."""

    action: Action
    at: int = 0
    selection: Span | None = None
    figure: Span | None = None  # Of a fact to add, whose subject is the selection.
    column: int = 0
    text: str = ""


class Editor:
    """Takes edits in order. `others` are a second teacher's readings of the same figures."""

    def __init__(
        self, document: Document, facts: Sequence[Fact], decided: Sequence[Decision], others: Sequence[Fact] = ()
    ) -> None:
        self.decisions: list[Decision] = []
        self._document, self._others = document, {fact.place.start: fact for fact in others}
        self._facts = {fact.place.start: fact for fact in (*facts, *filter(None, (each.fact for each in decided)))}
        self._decided = {decision.place.start: decision.action for decision in decided}

    def apply(self, edit: Edit) -> None:
        for decision in list(self._decide(edit)):
            self.decisions.append(decision)
            self._decided[decision.place.start] = decision.action
            if decision.fact:
                self._facts[decision.place.start] = decision.fact

    def _decide(self, edit: Edit) -> Iterator[Decision]:
        if edit.action == "done":
            yield from (Decision("accept", f.place, f) for at, f in self._facts.items() if at not in self._decided)
        elif edit.action == "add":
            added = Fact(
                self._value(edit.figure), (self._quotation(edit.selection),), sector=self._nearest_sector(edit)
            )
            self._check_free(added.place)
            yield Decision("add", added.place, added)
        elif edit.action == "unsure" and edit.figure:
            yield Decision("unsure", self._quotation(edit.figure), self._facts.get(edit.figure.start))
        elif not (fact := self._facts.get(edit.at)):
            raise InputError("there is no such fact: load the page again")
        elif edit.action in ("accept", "reject", "unsure"):
            yield Decision(edit.action, fact.place, fact)
        else:
            changed = self._changed(fact, edit)
            if not changed.place.overlaps(fact.place):
                self._check_free(changed.place)
                yield Decision("reject", fact.place, fact)
            yield Decision("change", changed.place, changed)

    def _check_free(self, place: Span) -> None:
        if any(fact.place.overlaps(place) and self._decided.get(at) != "reject" for at, fact in self._facts.items()):
            raise InputError(f"«{place.text}» is the figure of another row: change that one, or reject it first")

    def _changed(self, fact: Fact, edit: Edit) -> Fact:
        if edit.action == "take_other":
            return self._others.get(edit.at, fact)
        if edit.action in _CHOICES and edit.text not in _CHOICES[edit.action]:
            raise InputError(f"the {edit.action} must be one of: {', '.join(_CHOICES[edit.action])}")
        changes: dict[str, Any]
        if edit.action in _CHOICES:
            changes = {edit.action: edit.text}
        elif edit.action == "value":
            changes = {"value": self._value(edit.selection)}
        elif edit.action in ("subject", "more_subject"):
            piece = self._quotation(edit.selection)
            others = [each for each in fact.subject if edit.action != "subject" and not each.overlaps(piece)]
            changes = {"subject": tuple(sorted([*others[: _MOST_PIECES - 1], piece], key=lambda span: span.start))}
        else:
            changes = {edit.action: edit.selection and self._quotation(edit.selection)}
        return self._read_again(replace(fact, **changes))

    def _read_again(self, fact: Fact) -> Fact:
        """A period's date depends on the status, and a figure's sign on the kind."""
        figure = fact.value and self._document.figure_of(fact.value)
        return replace(
            fact,
            value=self._document.value(figure, is_fall=fact.kind == "down") if figure else fact.value,
            period=fact.period and read_period(self._document, fact.period, future=fact.status != "reported"),
        )

    def _quotation(self, selection: Span | None) -> Span:
        if not selection or not selection.quotes(self._document.article.text):
            raise InputError("select some words of the article first")
        if len(selection.text) > _LONGEST_FIELD:
            raise InputError(f"select at most {_LONGEST_FIELD} characters")
        start = selection.start + len(selection.text) - len(selection.text.lstrip())
        return Span(selection.text.strip(), start, start + len(selection.text.strip()))

    def _value(self, selection: Span | None) -> Value:
        """The grammar may have passed over the figure where it stands, and still read it by itself."""
        span = self._quotation(selection)
        alone = find_figures(self._document.cleaned(span), self._document.range(span)[0], alone=True)
        if not (figure := self._document.figure_of(span) or next(iter(alone), None)):
            raise InputError(f"«{span.text}» cannot be read as a figure")
        return self._document.value(figure)

    def _nearest_sector(self, edit: Edit) -> Any:
        start = edit.figure.start if edit.figure else 0
        return self._facts[min(self._facts, key=lambda at: abs(at - start))].sector if self._facts else "other"


def renaming(tables: Sequence[Table], facts: Sequence[Fact], edit: Edit) -> Renaming:
    table, name = tables[edit.at] if 0 <= edit.at < len(tables) else None, " ".join(edit.text.split())
    if not table or table.regime != "dynamic" or not 0 <= edit.column < len(table.columns):
        raise InputError("only a dynamic table's title and headers can be changed")
    if not (0 < len(name) <= _LONGEST_HEADING and name.isprintable()):
        raise InputError(f"a heading must be text of 1 to {_LONGEST_HEADING} characters")
    if edit.action == "header" and name in table.columns:
        raise InputError("the table has that header already")
    places = tuple(Span(f.place.text, f.place.start, f.place.end) for f in facts_in(table, facts))
    is_title = edit.action == "title"
    return Renaming(places, table.title if is_title else table.columns[edit.column], name, is_title)
