"""Put a fact's quotations together so that they read as Kazakh without the sentence around them."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from keste.extraction.document import Document
from keste.kazakh import lexicon
from keste.kazakh.forms import case_of, dictionary_form, is_possessed
from keste.kazakh.suffixes import POSSESSED
from keste.kazakh.terms import words_of
from keste.types.fact import Fact, Span

_NAME_CONTEXT = 3000  # characters on either side
_SIZES = frozenset(lexicon.load("cues")["sizes"])


def name_text(document: Document, span: Span) -> str:
    start, end = document.range(span)
    return dictionary_form(document.text[start:end], document.text[max(0, start - _NAME_CONTEXT) : end + _NAME_CONTEXT])


def subject_text(document: Document, fact: Fact, pieces: Sequence[Span] | None = None) -> str:
    """Pieces that make one phrase run on. Any other ends in dictionary form, before a comma."""
    pieces, text = fact.subject if pieces is None else pieces, ""
    for piece, following in zip_longest(pieces, pieces[1:]):
        if following and _runs_on(document, fact, piece, following):
            text += document.cleaned(piece) + " "
        else:
            text += name_text(document, piece) + (", " if following else "")
    return text


def clause_text(document: Document, fact: Fact) -> str:
    """`Жол жөндеуге бөлінді`. What cannot run into the verb stands in dictionary form, before a colon."""
    if not (event := fact.event):
        return subject_text(document, fact)
    home = document.sentence_of(fact.value or event)
    pieces = [piece for piece in fact.subject if not (event.start <= piece.start and piece.end <= event.end)]
    apart = [
        piece
        for at, piece in enumerate(pieces)
        if document.sentence_of(piece) is not home or _hangs(document, fact, piece, [*pieces[at + 1 :], event])
    ]
    words = " ".join(document.cleaned(piece) for piece in pieces if piece not in apart)
    for piece in pieces:
        if piece.start < event.start < piece.end:  # The words that both hold are said once.
            event = Span(event.text[piece.end - event.start :], piece.end, event.end)
    clause = f"{words} {document.cleaned(event)}".strip()
    return ": ".join(filter(None, [subject_text(document, fact, apart), clause]))


def counted_noun(document: Document, fact: Fact) -> str | None:
    """The word after a bare count, where the row would not show that it is what is counted: `4 бөлмелі`, `120 адам`."""
    figure = fact.value and document.figure_of(fact.value)
    if not figure or figure.unit_word or figure.unit != "count":
        return None
    for piece in fact.subject:
        if document.range(piece)[0] == figure.end + 1:
            first, *others = words_of(document.cleaned(piece))
            if len(fact.subject) > 1 and not others:
                return dictionary_form(first)
            return first if others and first.lower() in _SIZES else None
    return None


def _runs_on(document: Document, fact: Fact, piece: Span, following: Span) -> bool:
    if _is_genitive(document, piece):
        return not _hangs(document, fact, piece, [following])
    last = _last_word(document, piece)
    is_whole = is_possessed(last) and not case_of(last)  # `рота құрамы` is a phrase by itself.
    is_parted = fact.value and piece.end <= fact.value.start < following.start
    return document.sentence_of(piece) is document.sentence_of(following) and not (is_whole and is_parted)


def _hangs(document: Document, fact: Fact, piece: Span, later: Sequence[Span]) -> bool:
    """A genitive needs a possessed word after it. In `техниканың 96 пайызы` that is the figure, now in its own cell."""
    if not _is_genitive(document, piece):
        return False
    figure = document.figure_of(fact.value) if fact.value and piece.end <= fact.value.start else None
    owns_figure = figure and re.fullmatch(f"(?:еу|ау)?{POSSESSED}", figure.suffix)
    # The event's last word is its verb, whose ending only looks like a possessive.
    words = [word for span in later for word in words_of(document.cleaned(span))[: -1 if span is fact.event else None]]
    return bool(owns_figure) or not any(map(is_possessed, words))


def _is_genitive(document: Document, piece: Span) -> bool:
    return case_of(_last_word(document, piece)) == "genitive"


def _last_word(document: Document, piece: Span) -> str:
    return document.cleaned(piece).split()[-1]
