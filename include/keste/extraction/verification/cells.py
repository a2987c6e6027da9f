"""Verify a row of cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from keste.extraction.document import Document
from keste.extraction.verification.claims import Claim, read_claim
from keste.extraction.verification.conflicts import find_conflict
from keste.extraction.verification.evidence import Evidence
from keste.extraction.verification.grounding import ground_figure, ground_period, ground_words
from keste.kazakh.figure import Figure
from keste.kazakh.terms import is_telling, telling_words, words_of
from keste.types.fact import Span

NOT_IN_TEXT = "the text does not say this"
NO_SUCH_FIGURE = "the text has no such figure"
NO_SUCH_PERIOD = "the text names no such period"
NO_SUBJECT = "the text does not name what this row says the figure is for"
NO_FIGURE_IN_ROW = "no figure in this row is supported"

_NO_CLAIM = Claim("empty")
_MOST_PLACES = 20  # at which one number is tried


@dataclass(frozen=True)
class Verdict:
    """A supported cell has a `span`, any other a `reason`."""

    span: Span | None = None
    reason: str | None = None
    inferred: bool = False
    claim: Claim = _NO_CLAIM


class RowVerifier:
    def __init__(self, document: Document) -> None:
        self.evidence = Evidence(document)

    def verify(self, cells: Sequence[str], headers: Sequence[str]) -> list[Verdict | None]:
        """A verdict for each cell, and None for an empty one."""
        published = self.evidence.document.article.published
        claims = [read_claim(cell, header, published) for cell, header in zip(cells, headers, strict=True)]
        places = [ground_figure(self.evidence, claim)[:_MOST_PLACES] for claim in claims]
        # A bare year that the text has as a figure is one.
        claims = [
            replace(c, kind="figure", years=frozenset(), iso=None) if c.kind == "period" and found else c
            for c, found in zip(claims, places, strict=True)
        ]
        # In a row with no other figure, a phrase that holds one is the figure's cell.
        if not any(claim.kind == "figure" for claim in claims) and any(places):
            first = next(at for at, found in enumerate(places) if found)
            claims[first] = replace(claims[first], kind="figure")
        near = next((found[0].start for found in places if found), 0)
        verdicts = [self._grounded(claim, near) for claim in claims]
        labels = [word for claim in claims if claim.kind == "words" for word in telling_words(claim.words)]
        is_nameless = bool(labels) and not any(map(self.evidence.mentions, labels))
        for at, claim in enumerate(claims):
            if claim.kind == "figure":
                verdicts[at] = self._figure(claims, at, places, is_nameless)
        figure = next((v for c, v in zip(claims, verdicts, strict=True) if c.kind == "figure" and v and v.span), None)
        for at, claim in enumerate(claims):
            if claim.kind == "inferred":
                verdicts[at] = replace(figure, inferred=True) if figure else Verdict(reason=NO_FIGURE_IN_ROW)
        return [verdict and replace(verdict, claim=claim) for verdict, claim in zip(verdicts, claims, strict=True)]

    def _grounded(self, claim: Claim, near: int) -> Verdict | None:
        if claim.kind not in ("period", "words"):
            return None
        is_period = claim.kind == "period"
        if is_period and self._has_foreign_word(claim):
            return Verdict(reason=NOT_IN_TEXT)
        found = (ground_period if is_period else ground_words)(self.evidence, claim, near)
        return (
            Verdict(self.evidence.document.span(*found))
            if found
            else Verdict(reason=NO_SUCH_PERIOD if is_period else NOT_IN_TEXT)
        )

    def _has_foreign_word(self, claim: Claim) -> bool:
        """A right figure or date must not carry other words in with it."""
        return not all(self.evidence.mentions(word) for word in words_of(claim.words) if is_telling(word))

    def _figure(self, claims: list[Claim], at: int, places: list[list[Figure]], is_nameless: bool) -> Verdict:
        if not places[at]:
            return Verdict(reason=NO_SUCH_FIGURE)
        if self._has_foreign_word(claims[at]):
            return Verdict(reason=NOT_IN_TEXT)
        if is_nameless:
            return Verdict(reason=NO_SUBJECT)
        others = [figure for column, found in enumerate(places) if column != at for figure in found]
        conflicts = [find_conflict(self.evidence, claims, at, figure, others) for figure in places[at]]
        fitting = [figure for figure, conflict in zip(places[at], conflicts, strict=True) if not conflict]
        if not fitting:
            return Verdict(reason=next(filter(None, conflicts)).reason)
        return Verdict(self.evidence.document.span(fitting[0].start, fitting[0].end))
