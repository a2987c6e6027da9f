"""What the reader is to learn from a question."""

from dataclasses import dataclass

from keste.ask.search import find_program
from keste.extraction.tables.sheet import Sheet
from keste.types.question import Program, Question


@dataclass(frozen=True)
class Label:
    """It `is_whole` if its cells are all that one column has."""

    program: Program
    is_whole: bool = False


def label_of(question: Question, sheet: Sheet) -> Label | None:
    if not (program := question.program or find_program(question, sheet)):
        return None
    columns, figures = {column for _, column in program.cells}, sheet.quantities
    measures = {figures[cell].measure for cell in program.cells if cell in figures}
    cells = sheet if program.operation == "count" else [cell for cell in figures if figures[cell].measure in measures]
    whole = {(row, column) for row, column in cells if column in columns and row not in sheet.totals}
    return Label(program, len(columns) == 1 and whole == set(program.cells))
