"""An article's body as paragraphs, without its teasers and photo credits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from keste.kazakh import lexicon

_JUNK = lexicon.load("page_junk")
_CREDIT = re.compile(
    rf"\(?(?:{lexicon.any_of(_JUNK['credits'])} ?[:：]|{lexicon.any_of(_JUNK['bylines'])}\b)", re.IGNORECASE
)
_TEASER = re.compile(rf"{lexicon.any_of(_JUNK['teasers'])} ?(?:[:!–—-]|$)", re.IGNORECASE)
_NOT_TEXT = frozenset(
    ["script", "style", "noscript", "template", "figcaption", "iframe", "svg", "aside", "nav", "form", "button"]
)
_BLOCKS = frozenset([
    "p", "div", "br", "hr", "li", "ul", "ol", "dt", "dd", "blockquote", "table", "caption", "tr", "section",
    "article", "pre", "header", "footer", "main", "figure", "h1", "h2", "h3", "h4", "h5", "h6",
])  # fmt: skip
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_CREDIT = 150


@dataclass
class _Line:
    pieces: list[str] = field(default_factory=list)
    has_plain_words: bool = False
    is_row: bool = False


@dataclass(frozen=True)
class Body:
    """`teasers` are the paragraphs that were only a link, which plain text cannot show."""

    paragraphs: list[str]
    teasers: frozenset[str]


def read_body(markup: str) -> Body:
    """Only a block ends a line, so a link or bold type inside a word or a number does not split it."""
    lines = [_Line()]
    waiting: list[tuple[object, bool]] = [(BeautifulSoup(markup, "lxml"), False)]
    while waiting:
        node, in_link = waiting.pop()
        if isinstance(node, Tag):
            waiting += reversed(_opened(node, in_link, lines))
        elif type(node) is NavigableString:  # Comments are a subclass of it.
            lines[-1].pieces.append(node)
            lines[-1].has_plain_words |= not in_link and any(map(str.isalnum, node))
        elif node is None:
            lines.append(_Line())
    texts = [(tidy("".join(line.pieces)), line.has_plain_words or line.is_row) for line in lines]
    return Body(
        without_junk(text for text, is_own in texts if is_own), frozenset(text for text, is_own in texts if not is_own)
    )


def without_junk(lines: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for line in filter(None, map(tidy, lines)):
        is_credit = len(line) < _LONGEST_CREDIT and _CREDIT.match(line)
        if not is_credit and not _TEASER.match(line) and kept[-1:] != [line]:
            kept.append(line)
    return kept


def tidy(text: str) -> str:
    return " ".join(re.sub("[\x00\xad\u200b\ufeff\ud800-\udfff]", "", text).split())


def _opened(tag: Tag, in_link: bool, lines: list[_Line]) -> list[tuple[object, bool]]:
    """What to read inside the tag, with None where a line ends."""
    if tag.name in _NOT_TEXT or (tag.name == "figure" and not tag.find("table")) or tag.has_attr("hidden"):
        return []
    if tag.name == "sup":  # `м<sup>3</sup>`, and a footnote's number that must not join the figure before it.
        lines[-1].pieces.append(tag.get_text().translate(_RAISED))
        return []
    inside: list[tuple[object, bool]] = [(child, in_link or tag.name == "a") for child in tag.contents]
    if tag.name in ("td", "th"):
        lines[-1].pieces.append("; " if lines[-1].is_row else "")
        lines[-1].is_row = True
    if tag.name not in _BLOCKS:
        return inside
    if lines[-1].is_row and tag.name in ("p", "div", "br") and len(tag.get_text()) < _LONGEST_CREDIT:
        lines[-1].pieces.append(" ")
        return inside
    return [(None, False), *inside, (None, False)]
