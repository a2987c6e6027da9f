"""A table as a model is shown it, in training and in use."""

from itertools import islice

from keste.describe.outline import Outline
from keste.extraction.generative.backends import Request
from keste.extraction.tables.sheet import Sheet

_MOST_FIGURES = 40  # About the 512 tokens at which the paper cuts its tables off.


def request_for(sheet: Sheet) -> Request:
    outline = Outline(sheet)
    cells = (
        ", ".join([*outline.labels(cell).values(), sheet[cell]]) for cell in islice(outline.figures, _MOST_FIGURES)
    )
    table = " ".join(f"({cell})" for cell in cells)
    return Request((("user", f"Describe ({sheet.language}): {sheet.table.title or ''} | {table}"),), max_tokens=160)
