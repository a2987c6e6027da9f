"""A reader only chooses cells and an operation. The arithmetic is done here."""

from dataclasses import replace
from decimal import Decimal

from keste.extraction.tables.quantities import Quantity, quantity_text
from keste.extraction.tables.sheet import Sheet, is_filled
from keste.types.question import HEADER, Answer, Program
from keste.types.table import Place

_DURATIONS = {"clock": "сағат", "date": "күн", "calendar year": "жыл"}


def execute(sheet: Sheet, program: Program) -> Answer:
    """Cells that are no figures, or are in units that cannot be compared, give no answer."""
    operation, cells = program.operation, program.cells
    if operation == "none" or not cells:
        return Answer()
    if operation == "cell":
        return Answer(sheet[cells[0]], None, cells[:1], operation)
    if operation == "count":
        return Answer(str(len(cells)), len(cells), cells, operation)
    figures = [sheet.quantities[cell] for cell in cells if cell in sheet.quantities]
    if len(figures) < len(cells) or len({figure.measure for figure in figures}) > 1:
        return Answer()
    if operation in ("largest", "smallest"):
        return _extreme(sheet, program, dict(zip(cells, figures, strict=True)))
    sizes = [figure.size for figure in figures]
    size = sum(sizes, Decimal()) if operation == "sum" else max(sizes) - min(sizes)
    like = _unit_for(size, figures)
    number = size * (like.number / like.size if like.size else 1)
    text = quantity_text(size, like, sheet.language)
    text = text if all(figure.is_exact for figure in figures) else f"≈ {text}"
    return Answer(text, int(number) if number == int(number) else float(number), cells, operation)


def _extreme(sheet: Sheet, program: Program, figures: dict[Place, Quantity]) -> Answer:
    """A tie names all that share it. The cells that name them come first."""
    ends = {cell: figure.ends for cell, figure in figures.items()}
    ranked = sorted(ends.values(), reverse=program.operation == "largest")
    if program.rank > len(ranked):
        return Answer()
    winners = [cell for cell in figures if ends[cell] == ranked[program.rank - 1]]
    if program.column == HEADER:
        naming, names = winners, [sheet.table.columns[column] for _, column in winners]
    else:
        naming = [(row, column if program.column is None else program.column) for row, column in winners]
        naming = [cell if is_filled(sheet[cell]) else own for cell, own in zip(naming, winners, strict=True)]
        names = [sheet[cell] for cell in naming]
    cells = tuple(dict.fromkeys([*naming, *winners, *figures]))
    return Answer("; ".join(dict.fromkeys(names)), None, cells, program.operation, rank=program.rank)


def _unit_for(size: Decimal, figures: list[Quantity]) -> Quantity:
    """The largest of their units and scales in which the result is at least 1."""

    def step(figure: Quantity) -> Decimal:
        return figure.scale * (figure.size / figure.number if figure.number else Decimal(1))

    like = max((figure for figure in figures if step(figure) <= abs(size)), key=step, default=min(figures, key=step))
    return replace(like, unit_word=_DURATIONS.get(like.unit, like.unit_word))
