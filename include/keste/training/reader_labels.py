"""What the reader is to learn from a question."""

from dataclasses import dataclass

from keste.ask.search import find_program
from keste.ask.selections import SELECTIONS, Selection, select
from keste.extraction.tables.sheet import Sheet
from keste.types.question import Program, Question


@dataclass(frozen=True)
class Label:
    """Each of the `selections` picks just the program's cells."""

    program: Program
    selections: tuple[Selection, ...] = ()


def label_of(question: Question, sheet: Sheet) -> Label | None:
    if not (program := question.program or find_program(question, sheet)):
        return None
    columns, figures = {column for _, column in program.cells}, sheet.quantities
    if len(columns) != 1 or program.operation in ("cell", "difference"):
        return Label(program)
    measures = {figures[cell].measure for cell in program.cells if cell in figures}
    cells = sheet if program.operation == "count" else [cell for cell in figures if figures[cell].measure in measures]
    line = [cell for cell in cells if cell[1] in columns]
    fitting = (each for each in SELECTIONS if set(select(sheet, line, each, question.question)) == set(program.cells))
    return Label(program, tuple(fitting))
