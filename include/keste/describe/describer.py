"""The default description, which needs no model: plan it, write it, and check it."""

from collections.abc import Collection, Iterable
from itertools import islice

from keste.describe.checking import Checker
from keste.describe.outline import Outline
from keste.describe.planning import plan
from keste.describe.sentences import Writer
from keste.describe.wording import words
from keste.errors import InputError
from keste.extraction.tables.sheet import Sheet
from keste.types.description import Description, Sentence, Step
from keste.types.table import Place

_MOST_SENTENCES, _ENOUGH_CHARACTERS, _MOST_TRIED = 3, 130, 200


def describe_sheet(sheet: Sheet, marked: Collection[Place] = ()) -> Description:
    """Of `marked` cells, every figure is stated."""
    outline = Outline(sheet)
    rows, columns = range(len(sheet.table.rows)), range(len(sheet.table.columns))
    if not all(row in rows and column in columns for row, column in marked):
        raise InputError("a marked cell is outside the table")
    if marked and outline.figures.keys().isdisjoint(marked):
        raise InputError("none of the marked cells holds a figure")
    if not outline.figures:
        return plain_statement(sheet)
    writer, checker = Writer(outline), Checker(outline)
    sentences: list[Sentence] = []
    steps: list[Step] = []
    for point in islice(plan(outline, marked), _MOST_TRIED + len(marked)):
        if any(set(point.cells) & set(earlier.cells) for earlier in sentences):
            continue
        sentence = checker.check(writer.sentence(point, is_first=not sentences))
        if not sentence.fault:
            sentences.append(Sentence(sentence.text, point.cells))
            steps += writer.steps(point)
        if not marked and (
            len(sentences) == _MOST_SENTENCES or sum(len(each.text) for each in sentences) > _ENOUGH_CHARACTERS
        ):
            break
    return description_of(sheet, steps, sentences)


def description_of(sheet: Sheet, steps: Iterable[Step], sentences: Collection[Sentence]) -> Description:
    shown, withheld = (tuple(each for each in sentences if bool(each.fault) is side) for side in (False, True))
    text = " ".join(each.text for each in shown) or words(sheet.language)["unsayable"]
    return Description(text, tuple(steps), shown, withheld)


def plain_statement(sheet: Sheet) -> Description:
    return Description(words(sheet.language)["no_figures" if any(True for _ in sheet) else "empty"])
