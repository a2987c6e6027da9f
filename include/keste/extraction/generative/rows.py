"""Read a verified Kazakh row as facts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from keste.extraction.links import Link, linked_fact
from keste.extraction.schema import DYNAMIC_COLUMNS, MARKS, MEASURE_NAMES, SECTOR_NAMES, STATIC_COLUMNS
from keste.extraction.verification.cells import Verdict
from keste.extraction.verification.claims import Claim
from keste.extraction.verification.evidence import Evidence
from keste.extraction.verification.grounding import ground_period, mentions_around
from keste.kazakh.change import direction_of, tells_of_plan
from keste.kazakh.figure import Figure
from keste.kazakh.forms import is_verb, stem
from keste.kazakh.terms import is_content, is_telling, telling_words, words_of
from keste.types.fact import SECTORS, Fact, Kind, Sector, Span, Status

_SCOPE_HEADERS = (STATIC_COLUMNS["scope"], DYNAMIC_COLUMNS["scope"], DYNAMIC_COLUMNS["place"])
_PLAIN_HEADERS = {*STATIC_COLUMNS.values(), *DYNAMIC_COLUMNS.values(), *MEASURE_NAMES.values()}
_SECTORS = {SECTOR_NAMES[sector]: sector for sector in SECTORS}
_MOST_PIECES = 3
_SIMPLE_PAST = re.compile(r"(?:[ыі][лн]д|тт|ст)[ыі]$")  # салынды, бөлінді, жетті, өсті


def row_facts(
    evidence: Evidence, cells: Sequence[str], headers: Sequence[str], verdicts: Sequence[Verdict | None]
) -> dict[int | None, Fact]:
    """A fact for each supported figure, by its column. A row with none is one fact, under None."""
    document = evidence.document
    supported = {at: (v.claim, v.span) for at, v in enumerate(verdicts) if v and v.span and not v.inferred}
    labels = {at: claim for at, (claim, _) in supported.items() if claim.kind == "words"}
    period = next((span for claim, span in supported.values() if claim.kind == "period"), None)
    sector: Sector = next((_SECTORS[cell] for cell in cells if cell in _SECTORS), "other")
    scope_at = next((at for at in labels if headers[at] in _SCOPE_HEADERS), None)
    if scope_at is None:
        scope_at = next((at for at in labels if evidence.keys_of(labels[at].words) <= evidence.name_keys), None)
    phrases = [claim.text for at, claim in labels.items() if at != scope_at]

    facts: dict[int | None, Fact] = {}
    for at, (claim, span) in supported.items():
        if claim.kind == "figure" and (figure := document.figure_of(span)):
            is_phrase = len(words_of(claim.words)) > 1
            said = [claim.words * is_phrase, *phrases, claim.header * (claim.header not in _PLAIN_HEADERS)]
            subject, event = _subject_and_event(evidence, said, figure.start)
            scope = _quotations(evidence, labels[scope_at].text, figure.start)[:1] if scope_at is not None else []
            subject = subject or _quotations(evidence, claim.words, figure.start) or (scope and [scope.pop()])
            kind = _direction(evidence, figure, claim.direction or direction_of(claim.header.lower()))
            when = period or _in_header(evidence, claim, figure)
            status = _status(evidence, figure, event, f"{claim.header} {cells[at]}".lower())
            link = Link(figure, tuple(subject), event, when, next(iter(scope), None), status, kind, sector)
            facts[at] = linked_fact(document, link)
    if phrases and not facts and _share_a_sentence(evidence, phrases):
        near = document.range(supported[min(labels)][1])[0]
        subject, event = _subject_and_event(evidence, [claim.text for claim in labels.values()], near)
        facts[None] = linked_fact(
            document, Link(None, tuple(subject), event, period, None, "reported", "level", sector)
        )
    return facts


def _subject_and_event(evidence: Evidence, phrases: Sequence[str], near: int) -> tuple[list[Span], Span | None]:
    """A phrase that ends in verbs gives the event."""
    subject, event = [], None
    for words in map(words_of, phrases):
        verbs = [] if event else list(takewhile(is_verb, reversed(words)))[::-1]
        subject += _quotations(evidence, " ".join(words[: len(words) - len(verbs)]), near)
        event = event or next(iter(_quotations(evidence, " ".join(verbs), near)), None)
    return sorted(list(dict.fromkeys(subject))[:_MOST_PIECES], key=lambda span: span.start), event


def _quotations(evidence: Evidence, phrase: str, near: int) -> list[Span]:
    return [evidence.document.span(start, end) for start, end in _runs(evidence, words_of(phrase), near)]


def _runs(evidence: Evidence, words: list[str], near: int) -> Iterator[tuple[int, int]]:
    """The longest runs of the phrase's words that the text has in that order, each at its nearest place."""
    home, at = evidence.document.sentence_at(near), 0
    while at < len(words):
        runs = []
        for mention in mentions_around(evidence.mentions(words[at]), near) if is_content(words[at]) else ():
            first = bisect_left(evidence.words, mention.start, key=lambda word: word.start)
            following = zip(evidence.words[first + 1 : first + len(words)], words[at + 1 :], strict=False)
            length = 1 + len(list(takewhile(lambda pair: stem(pair[0].text) == stem(pair[1]), following)))
            runs.append((length, -abs(mention.start - near), mention.start, evidence.words[first + length - 1].end))
        length, _, start, end = max(runs, default=(1, 0, 0, 0))
        if runs and (any(map(is_telling, words[at : at + length])) or home.start <= start < home.end):
            yield start, end
        at += length


def _in_header(evidence: Evidence, claim: Claim, figure: Figure) -> Span | None:
    if len(claim.years) != 1:
        return None
    year = Claim("period", str(min(claim.years)), years=claim.years, iso=claim.iso)
    found = ground_period(evidence, year, figure.start)
    return evidence.document.span(*found) if found else None


def _share_a_sentence(evidence: Evidence, phrases: Sequence[str]) -> bool:
    """With no figure to tie them to, words from two sentences could be made to say anything."""
    sentences = [
        {evidence.document.sentence_at(mention.start).index for mention in evidence.mentions(word)}
        for phrase in phrases
        for word in telling_words(phrase)
    ]
    return bool(sentences and set.intersection(*sentences))


def _direction(evidence: Evidence, figure: Figure, claimed: Kind | None) -> Kind:
    sentence = evidence.document.sentence_at(figure.start)
    is_signed = figure.number < 0 or "+" in evidence.document.text[max(0, figure.start - 1) : figure.start + 1]
    return claimed if claimed and (is_signed or direction_of(sentence.text.lower())) else "level"


def _status(evidence: Evidence, figure: Figure, event: Span | None, written: str) -> Status:
    """The text has the last word. It is the writer's only where the verb may be either present or future."""
    if event and _SIMPLE_PAST.search(event.text) and not tells_of_plan(evidence.rest_of_sentence(figure)):
        return "reported"
    if re.search(rf"\b{MARKS['conditional']}\)$", written):
        return "conditional"
    return "planned" if tells_of_plan(written) or tells_of_plan(evidence.rest_of_sentence(figure)) else "reported"
