"""Find the program that gives an answer: to learn from, or to check a language model by."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from keste.ask.programs import execute
from keste.ask.words import WORD, match_keys
from keste.extraction.tables.sheet import Sheet
from keste.types.question import Program, Question
from keste.types.table import Place

_MOST_MENTIONED = 6  # rows, among which a pair is looked for


def find_program(question: Question, sheet: Sheet) -> Program | None:
    """None where none does, or the question's words cannot choose. A lookup has every cell that holds the answer."""
    if question.answer is None and question.number is None:
        return Program("none")
    asked = {key for word in WORD.findall(question.question) if len(word) > 3 or word.isdigit() for key in _keys(word)}

    def mention(text: str) -> float:
        words = WORD.findall(text)
        return sum(not asked.isdisjoint(_keys(word)) for word in words) / max(1, len(words))

    mentions = {cell: mention(sheet[cell]) for cell in sheet}
    rows = [max(map(mention, row), default=0) for row in sheet.table.rows]
    headers = list(map(mention, sheet.table.columns))
    wanted = (question.answer or "").casefold().split()
    fits = {c: 0.6 + rows[c[0]] / 2 + headers[c[1]] / 4 for c in sheet if sheet[c].casefold().split() == wanted}
    found = [(max(fits.values()), Program("cell", tuple(sorted(fits, key=lambda c: -fits[c]))))] if fits else []
    if question.number is not None:
        for fit, program in _computations(sheet, mentions, rows, headers):
            if math.isclose(execute(sheet, program).number or math.nan, question.number, rel_tol=1e-6):
                found.append((fit, program))
    found.sort(key=lambda each: -each[0])
    is_clear = found and (
        len(found) == 1 or found[0][0] > found[1][0] or found[0][1].operation == found[1][1].operation
    )
    return found[0][1] if is_clear else None


def _computations(
    sheet: Sheet, mentions: dict[Place, float], rows: list[float], headers: list[float]
) -> Iterator[tuple[float, Program]]:
    """Those that the question's words speak for, each with how strongly."""
    named = sorted((at for at, fit in enumerate(rows) if fit >= 0.5), key=lambda at: -rows[at])[:_MOST_MENTIONED]
    for column, header in enumerate(headers):
        cells = [cell for cell in mentions if cell[1] == column and cell[0] not in sheet.totals]
        yield 0.4 + header / 2, Program("count", tuple(cells))
        yield 0.4 + header / 2, Program("sum", tuple(cell for cell in cells if cell in sheet.quantities))
        equal = defaultdict(list)
        for cell in cells:
            equal[sheet[cell]].append(cell)
        yield from (
            (0.2 + mentions[own[0]], Program("count", tuple(own))) for own in equal.values() if mentions[own[0]] >= 0.5
        )
        for one, other in combinations(sorted(named), 2):
            fit, pair = (rows[one] + rows[other] + header) / 2, ((one, column), (other, column))
            yield from ((fit, Program(operation, pair)) for operation in ("difference", "sum"))
    for row in named:
        for one, other in combinations(
            [column for column in range(len(headers)) if (row, column) in sheet.quantities], 2
        ):
            yield (rows[row] + headers[one] + headers[other]) / 2, Program("difference", ((row, one), (row, other)))


def _keys(word: str) -> frozenset[str]:
    ways = match_keys(word)
    return ways[1] | ways[3]
