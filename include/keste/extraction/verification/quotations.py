"""Find a cell's very words in a text of any language."""

import re

from keste.extraction.document import Document
from keste.kazakh.cleaning import clean
from keste.types.fact import Span


def find_quotation(document: Document, cell: str, near: int) -> Span | None:
    """The nearest place with these whole words, in any letter case. `5` is not found in `3.5` or `15`."""
    if not any(map(str.isalnum, cell)):
        return None
    words = r"\s+".join(map(re.escape, clean(cell).text.split()))
    found = re.finditer(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)", document.text, re.IGNORECASE)
    nearest = min(found, key=lambda match: abs(match.start() - near), default=None)
    return document.span(*nearest.span()) if nearest else None
