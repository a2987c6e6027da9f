"""Whether a figure belongs to the subject that its row gives it. Words are compared by the text's own keys."""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import pairwise

from keste.extraction.verification.evidence import Evidence
from keste.kazakh.figure import Figure
from keste.kazakh.terms import telling_words

Keys = frozenset[str]

_IN_TURN = re.compile(r"тиісінше|сәйкесінше")  # "respectively"
_LIST_JOINT = re.compile(r", | және | [мбп]ен ")
_PLACE = r"([А-ЯӘІҢҒҮҰҚӨҺ][\w-]+(?: [А-ЯӘІҢҒҮҰҚӨҺ][\w-]+)?) (облыс|қала|аудан|ауыл)(?:ы|сы)"
_REACH = 600  # characters
_NEAREST_FIGURES = 12


def misplaced_words(
    evidence: Evidence, figure: Figure, labels: Keys, header: Keys, row_figures: Collection[Figure]
) -> Keys:
    """The row's words that belong to another figure, if the row fits that one better.

    In `Алматыда 5 мектеп, Астанада 7 мектеп салынды`, a row of Алматы, мектеп and 7 is wrong: all of its words that
    stand by 7 stand by 5 too, Алматы stands by 5 alone, and 7 has a word in that place which the row leaves out.
    """
    own, row = evidence.clause(figure), labels | header
    if cue := in_turn(evidence, figure):
        return _out_of_turn(evidence, figure, cue, row)
    for other in _neighbours(evidence, figure):
        rival = evidence.clause(other)
        if not row & (own.before | own.after) <= rival.before | (rival.after or own.after) | rival.shared:
            continue
        lacking = row - own.before - own.after - own.shared
        if other in row_figures:
            lacking -= labels  # A row's labels serve all its figures.
        if evidence.document.sentence_at(figure.start) is not evidence.document.sentence_at(other.start):
            lacking &= labels  # A header names a whole class of things, which an earlier sentence may have introduced.
        for theirs, ours in ((rival.before, own.before), (rival.after, own.after)):
            if lacking & theirs and ours - row - theirs and _is_like_for_like(evidence, lacking & theirs, ours - row):
                return lacking & theirs
    return Keys()


def is_elsewhere(evidence: Evidence, figure: Figure, label: str) -> bool:
    """Whether the label is of another part of the text.

    It is if the figure's sentence names another place of the same rank, or if the text comes to it only later.
    """
    sentence, keys = evidence.document.sentence_at(figure.start), evidence.keys_of(label)
    start = max(sentence.start, figure.start - _REACH)
    if keys & set(evidence.keys_between(start, min(sentence.end, figure.end + _REACH))):
        return False
    if place := re.search(_PLACE, label):
        return any(
            rank == place[2] for _, rank in re.findall(_PLACE + "нда", evidence.document.text[start : figure.start])
        )
    first_mentions = [found[0].start for word in telling_words(label) if (found := evidence.mentions(word))]
    return bool(first_mentions) and min(first_mentions) >= sentence.end and not keys & evidence.name_keys


def in_turn(evidence: Evidence, figure: Figure) -> re.Match[str] | None:
    """The word before the figure that pairs one list with another."""
    start = max(evidence.document.sentence_at(figure.start).start, figure.start - _REACH)
    return _IN_TURN.search(evidence.document.text, start, figure.start)


def _out_of_turn(evidence: Evidence, figure: Figure, cue: re.Match[str], row: Keys) -> Keys:
    figures = [
        other
        for other in evidence.document.sentence_at(figure.start).figures[:_NEAREST_FIGURES]
        if other.start > cue.start()
    ]
    cuts = [
        cue.pos,
        *(joint.end() for joint in _LIST_JOINT.finditer(cue.string, cue.pos, cue.start() - 2)),
        cue.start(),
    ]
    members = [Keys(evidence.keys_between(*pair)) for pair in pairwise(cuts)]
    if len(members) != len(figures) or figure not in figures:
        return Keys()
    # Only names are compared, since the first and last members hold words that serve the whole list.
    names = row & evidence.name_keys
    return Keys() if names & members[figures.index(figure)] else names & Keys().union(*members)


def _is_like_for_like(evidence: Evidence, lacking: Keys, strangers: Keys) -> bool:
    """A name holds for the figures after it until another name takes its place."""
    return not lacking <= evidence.name_keys or bool(strangers & evidence.name_keys)


def _neighbours(evidence: Evidence, figure: Figure) -> Sequence[Figure]:
    figures = evidence.document.figures
    at = bisect_left(figures, figure.start, key=lambda other: other.start)
    near = figures[max(0, at - _NEAREST_FIGURES) : at] + figures[at + 1 : at + 1 + _NEAREST_FIGURES]
    return [other for other in near if other.unit == figure.unit and abs(other.start - figure.start) < _REACH]
