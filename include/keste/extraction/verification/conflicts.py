"""Whether a figure that the text has goes with the rest of its row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from keste.extraction.verification.attribution import Keys, is_elsewhere, misplaced_words
from keste.extraction.verification.claims import Claim
from keste.extraction.verification.dating import has_other_months, has_other_year
from keste.extraction.verification.evidence import Evidence
from keste.kazakh.change import direction_of, tells_of_plan, verb_direction
from keste.kazakh.figure import Figure

OTHER_PERIOD = "the text gives this figure for another period"
OTHER_SUBJECT = "the text gives this figure for another subject"
OTHER_DIRECTION = "the text has this figure moving the other way"
ONLY_PLANNED = "the text gives this figure as a plan"

_Row = dict[int, Claim]  # By column: the figure's own cell, and the row's words and periods.
_PAST_VERB = re.compile(r"\w{3,}[дт][ыі]$")


@dataclass(frozen=True)
class Conflict:
    """`column` is the cell that the figure does not go with. It is the figure's own where a header is at fault."""

    reason: str
    column: int


def find_conflict(
    evidence: Evidence, claims: Sequence[Claim], at: int, figure: Figure, row_figures: Sequence[Figure] = ()
) -> Conflict | None:
    """`figure` is where the text has the cell at `at`, and `row_figures` where it has the row's other figures."""
    row = {column: claim for column, claim in enumerate(claims) if column == at or claim.kind in ("period", "words")}
    conflicts = (
        _of_time(evidence, row, at, figure),
        _of_subject(evidence, row, at, figure, row_figures),
        _of_direction(evidence, row, at, figure),
        _of_status(evidence, row, figure),
    )
    return next((conflict for each in conflicts for conflict in each), None)


def _of_time(evidence: Evidence, row: _Row, at: int, figure: Figure) -> Iterator[Conflict]:
    dated = {column: claim for column, claim in row.items() if claim.years or claim.iso}
    if row[at].years:  # A year in the figure's own cell or header is the nearer one.
        dated = {at: row[at]}
    years = frozenset[int]().union(*(claim.years for claim in dated.values()))
    isos = [claim.iso for claim in dated.values() if claim.iso]
    in_other_months = isos and all(has_other_months(evidence, figure, iso) for iso in isos)
    if in_other_months or (years and has_other_year(evidence, figure, years)):
        yield Conflict(OTHER_PERIOD, min(dated))


def _of_subject(evidence: Evidence, row: _Row, at: int, figure: Figure, others: Sequence[Figure]) -> Iterator[Conflict]:
    keys = {column: evidence.keys_of(claim.words) for column, claim in row.items()}
    labels, header = Keys().union(*keys.values()), evidence.keys_of(row[at].header)
    if misplaced := misplaced_words(evidence, figure, labels, header, others):
        columns = [column for column in keys if keys[column] & misplaced] or [at]
        yield from (Conflict(OTHER_SUBJECT, column) for column in columns if row[column].kind != "period")
    for column, claim in row.items():
        # A row with several figures may gather them from several sentences, and need fit only one.
        if claim.kind == "words" and all(is_elsewhere(evidence, each, claim.text) for each in (figure, *others)):
            yield Conflict(OTHER_SUBJECT, column)


def _of_direction(evidence: Evidence, row: _Row, at: int, figure: Figure) -> Iterator[Conflict]:
    """A sign or mark on the figure speaks for the row. Without one, its verbs do."""
    stated = "down" if figure.number < 0 else direction_of(evidence.rest_of_sentence(figure))
    clause = evidence.clause(figure)
    in_clause = verb_direction(evidence.document.text[clause.start : clause.end].lower())
    if row[at].direction:
        claimed = {at: row[at].direction}
    else:
        claimed = {column: claim.direction for column, claim in row.items() if claim.direction != in_clause}
    yield from (Conflict(OTHER_DIRECTION, column) for column, way in claimed.items() if {way, stated} == {"up", "down"})


def _of_status(evidence: Evidence, row: _Row, figure: Figure) -> Iterator[Conflict]:
    is_marked = any(tells_of_plan(f"{claim.text} {claim.header}".lower()) for claim in row.values())
    if tells_of_plan(evidence.rest_of_sentence(figure)) and not is_marked:
        for column, claim in row.items():
            if claim.kind == "words" and (verb := _PAST_VERB.search(claim.text)) and not evidence.has(verb[0]):
                yield Conflict(ONLY_PLANNED, column)
