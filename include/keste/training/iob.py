"""Read names from an IOB2 file with KazNERD's tags."""

import re
from pathlib import Path

from keste.errors import InputError
from keste.types.article import TaggedText
from keste.types.fact import Entity, EntityKind

_KINDS: dict[str, EntityKind] = {
    "PERSON": "person",
    "ORGANISATION": "organisation",
    "GPE": "place",
    "LOCATION": "place",
}
_SENTENCES_PER_TEXT = 8
_NAMELESS_KEPT = 8  # one in so many


def read_iob(path: Path, *, thin: bool = False) -> list[TaggedText]:
    """Runs of sentences as texts. `thin` leaves out most sentences that name nobody, which teach little."""
    blocks = re.split(r"\n\s*\n", path.read_text(encoding="utf-8-sig").strip())
    sentences = [[_token(path, line) for line in block.splitlines()] for block in blocks]
    if thin:
        sentences = [
            sentence
            for at, sentence in enumerate(sentences)
            if at % _NAMELESS_KEPT == 0 or any(tag[2:] in _KINDS for _, tag in sentence)
        ]
    return [_text(sentences[at : at + _SENTENCES_PER_TEXT]) for at in range(0, len(sentences), _SENTENCES_PER_TEXT)]


def _token(path: Path, line: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(\S+)\s+(O|[BI]-\w+)\s*", line)):
        raise InputError(f"{path}: {line!r} is not a word and its IOB2 tag")
    return match[1], match[2]


def _text(sentences: list[list[tuple[str, str]]]) -> TaggedText:
    text = ""
    found: list[tuple[int, int, EntityKind]] = []
    for sentence in sentences:
        for word, tag in sentence:
            if text and word not in ".,:;!?»)%" and text[-1] not in "«(\n":
                text += " "
            start, text = len(text), text + word
            if kind := _KINDS.get(tag[2:]):
                found.append((found.pop()[0] if tag[0] == "I" and found else start, len(text), kind))
        text += "\n"
    return TaggedText(text, entities=tuple(Entity(text[start:end], start, end, kind) for start, end, kind in found))
