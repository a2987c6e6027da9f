"""Word the header of a column, and the name of a row, as noun phrases: `Салынған мектеп саны`."""

from collections.abc import Sequence
from dataclasses import replace

from keste.extraction.document import Document
from keste.extraction.schema import MEASURE_NAMES, MONEY_NOUN
from keste.extraction.tables.cells import FactCells
from keste.extraction.tables.wording import clause_text, subject_text
from keste.kazakh.change import verb_direction
from keste.kazakh.forms import case_of, is_possessed, stem
from keste.kazakh.harmony import in_harmony
from keste.kazakh.lists import CURRENCIES
from keste.kazakh.participles import participle
from keste.kazakh.places import PLACE_STEMS
from keste.kazakh.terms import PLAIN_VERBS, is_content, is_telling, keys, words_of
from keste.types.fact import Span

_DIRECT = ("", "accusative", "genitive")
_LONGEST_VERB = 3  # words


def telling_event(cells: FactCells) -> frozenset[str]:
    """Empty where the verb only says that a thing comes to the figure, or what the mark beside a change says."""
    said = keys(cells.event.text) if cells.event and cells.role == "level" else frozenset()
    if verb_direction(cells.event.text.lower()):
        return frozenset()
    return frozenset() if said <= PLAIN_VERBS else said


def row_name(document: Document, cells: FactCells, pieces: Sequence[Span], *, with_event: bool) -> str:
    words, is_noun = _phrase(document, cells, pieces, with_event)
    return f"{words} {MONEY_NOUN}" if words and is_noun is False and cells.sort in CURRENCIES else words


def header(document: Document, cells: FactCells, pieces: Sequence[Span], *, with_event: bool) -> str:
    words, is_noun = _phrase(document, cells, pieces, with_event)
    measure = MEASURE_NAMES[cells.role if cells.sort == "change" else cells.sort]
    if not words or is_noun is None:
        return words or measure
    if not is_noun:
        return f"{words} {MONEY_NOUN}" if cells.sort in CURRENCIES else in_harmony(words, "ы")
    last = words.split()[-1]
    is_measure = (is_content(last) and not is_telling(last)) or (is_possessed(last) and cells.sort != "count")
    if cells.role != "level":
        return f"{words}, {measure.lower()}" if is_measure or cells.role == "former" else f"{words} {measure.lower()}"
    return words if is_measure or not last[-1].isalpha() or cells.sort == "other" else f"{words} {measure.lower()}"


def _phrase(document: Document, cells: FactCells, pieces: Sequence[Span], with_event: bool) -> tuple[str, bool | None]:
    """And whether it ends in a noun, or else in a participle. None is a whole clause."""
    fact = cells.fact
    if not (with_event and fact.event and telling_event(cells)):
        return subject_text(document, fact, pieces), True
    verb = participle(cells.event.text) if len(words_of(cells.event.text)) <= _LONGEST_VERB else None
    if not verb or any(piece.overlaps(fact.event) for piece in pieces):
        return clause_text(document, replace(fact, subject=tuple(pieces))), None
    home = document.sentence_of(fact.place)
    governed = [p for p in pieces if document.sentence_of(p) is home and _is_governed(document, cells, p)]
    free = [piece for piece in pieces if piece not in governed]
    noun = subject_text(document, fact, free)
    if noun and document.sentence_of(free[0]).start == document.range(free[0])[0]:
        noun = _uncapitalised(noun)
    return " ".join(filter(None, [*map(document.cleaned, governed), verb, noun])), bool(noun)


def _is_governed(document: Document, cells: FactCells, piece: Span) -> bool:
    """`жол жөндеуге` stays before its verb. The noun that the figure counts goes after it, in whatever case."""
    is_counted = cells.sort == "count" and 0 <= piece.start - cells.fact.place.end <= len(" астам ")
    last = document.cleaned(piece).split()[-1]
    return not is_counted and (case_of(last) not in _DIRECT or not is_content(last))


def _uncapitalised(phrase: str) -> str:
    """Of words that opened a sentence, unless they may be a name."""
    first, second, *_ = [*phrase.split(), ""]
    is_name = stem(first) in PLACE_STEMS or not first[1:].islower() or second[:1].isupper()
    return phrase if is_name else phrase[0].lower() + phrase[1:]
