"""Verify a row of cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from keste.extraction.document import Document
from keste.extraction.verification.attribution import has_other_year, misplaced_words
from keste.extraction.verification.claims import Claim, read_claim
from keste.extraction.verification.evidence import Evidence
from keste.extraction.verification.grounding import ground_figure, ground_period, ground_words
from keste.kazakh.figure import Figure
from keste.kazakh.terms import keys, telling_words
from keste.types.fact import Span

NOT_IN_TEXT = "the text does not say this"
NO_SUCH_FIGURE = "the text has no such figure"
NO_SUCH_PERIOD = "the text names no such period"
OTHER_YEAR = "the text gives this figure for another year"
OTHER_SUBJECT = "the text gives this figure for another subject"
NO_SUBJECT = "the text does not name what this row says the figure is for"
NO_FIGURE_IN_ROW = "no figure in this row is supported"

_MOST_PLACES = 20  # at which one number is tried


@dataclass(frozen=True)
class Verdict:
    """A supported cell has a `span`, any other a `reason`. `conflict` is the cell that a figure does not go with."""

    span: Span | None = None
    reason: str | None = None
    conflict: int | None = None
    inferred: bool = False


class RowVerifier:
    def __init__(self, document: Document) -> None:
        self._evidence = Evidence(document)

    def verify(self, cells: Sequence[str], headers: Sequence[str]) -> list[Verdict | None]:
        """A verdict for each cell, and None for an empty one."""
        published = self._evidence.document.article.published
        claims = [read_claim(cell, header, published) for cell, header in zip(cells, headers, strict=True)]
        places = [ground_figure(self._evidence, claim)[:_MOST_PLACES] for claim in claims]
        near = next((found[0].start for found in places if found), 0)
        verdicts = [self._grounded(claim, near) for claim in claims]
        labels = [word for claim in claims if claim.kind == "words" for word in telling_words(claim.words)]
        is_nameless = bool(labels) and not any(map(self._evidence.mentions, labels))
        for at, claim in enumerate(claims):
            if claim.kind == "figure":
                verdicts[at] = self._figure(claims, at, places, is_nameless)
        figure = next((v for c, v in zip(claims, verdicts, strict=True) if c.kind == "figure" and v and v.span), None)
        for at, claim in enumerate(claims):
            if claim.kind == "inferred":
                verdicts[at] = replace(figure, inferred=True) if figure else Verdict(reason=NO_FIGURE_IN_ROW)
        return verdicts

    def conflict(
        self, claims: Sequence[Claim], at: int, figure: Figure, row_figures: Sequence[Figure] = ()
    ) -> Verdict | None:
        """Why the figure at `at` does not go with the rest of its row, if it does not."""
        own = claims[at]
        dated = [(column, claim.years) for column, claim in enumerate(claims) if claim.kind != "figure" and claim.years]
        years = own.years or frozenset[int]().union(*(years for _, years in dated))
        if years and has_other_year(self._evidence, figure, years):
            return Verdict(reason=OTHER_YEAR, conflict=None if own.years else dated[0][0])
        cell_keys = [
            keys(claim.words) if column == at or claim.kind != "figure" else frozenset()
            for column, claim in enumerate(claims)
        ]
        if misplaced := misplaced_words(
            self._evidence, figure, frozenset[str]().union(*cell_keys), keys(own.header), row_figures
        ):
            return Verdict(
                reason=OTHER_SUBJECT, conflict=next((c for c, k in enumerate(cell_keys) if k & misplaced), None)
            )
        return None

    def _grounded(self, claim: Claim, near: int) -> Verdict | None:
        if claim.kind not in ("period", "words"):
            return None
        is_period = claim.kind == "period"
        found = (ground_period if is_period else ground_words)(self._evidence, claim, near)
        return (
            Verdict(self._evidence.document.span(*found))
            if found
            else Verdict(reason=NO_SUCH_PERIOD if is_period else NOT_IN_TEXT)
        )

    def _figure(self, claims: list[Claim], at: int, places: list[list[Figure]], is_nameless: bool) -> Verdict:
        if not places[at]:
            return Verdict(reason=NO_SUCH_FIGURE)
        if is_nameless:
            return Verdict(reason=NO_SUBJECT)
        others = [figure for column, found in enumerate(places) if column != at for figure in found]
        conflicts = [self.conflict(claims, at, figure, others) for figure in places[at]]
        fitting = [figure for figure, conflict in zip(places[at], conflicts, strict=True) if not conflict]
        if not fitting:
            return next(filter(None, conflicts))
        return Verdict(self._evidence.document.span(fitting[0].start, fitting[0].end))
