"""A header or title is in its writer's own words. It must still bring no figure, name or address into a table."""

import re

from keste.extraction.verification.evidence import Evidence
from keste.kazakh.forms import stem
from keste.kazakh.places import PLACE_STEMS
from keste.kazakh.terms import is_telling, words_of

LONGEST_HEADING = 120
_NUMBER = r"\d+(?:[.,]\d+)*"
_ADDRESS = r"\w+://|[a-z\d-]+\.[a-z]{2,}"


def is_fair_header(evidence: Evidence, header: str) -> bool:
    text = evidence.document.text
    numbers = {*re.findall(_NUMBER, text), *(str(year) for mention in evidence.years for year in mention.years)}
    names = [
        word
        for at, word in enumerate(filter(str.isalpha, words_of(header)))
        if is_telling(word) and (stem(word) in PLACE_STEMS or (at and word.istitle() and not header.istitle()))
    ]
    return (
        len(header) <= LONGEST_HEADING
        and numbers.issuperset(re.findall(_NUMBER, header))
        and all(address in text for address in re.findall(_ADDRESS, header))
        and all(map(evidence.mentions, names))
    )


def is_fair_title(evidence: Evidence, title: str) -> bool:
    """A table can do without one, so it must also be half in the text's words."""
    is_there = [bool(evidence.mentions(word)) for word in words_of(title) if is_telling(word)]
    return is_fair_header(evidence, title) and 2 * sum(is_there) >= len(is_there)
