from dataclasses import replace

import pytest

import keste
from keste.extraction.verification import cells
from keste.extraction.verification.facts import verify_facts
from keste.types.fact import Span
from tests.builders import PUBLISHED, ROAD, document, fact

SCHOOLS = "2023 жылы Алматыда 5 мектеп, Астанада 7 мектеп салынды. Биыл Таразда 9 емхана ашылды."


def check(text, header, row):
    table = f"| {header} |\n|{'---|' * (header.count('|') + 1)}\n| {row} |"
    return keste.verify(keste.Article(text, published=PUBLISHED), table)


@pytest.mark.parametrize(
    ("text", "header", "row"),
    [
        (ROAD, "Өңір | Бөлінген қаржы | Жыл", "Атырау облысы | 2,5 млрд теңге | 2024"),
        (ROAD, "Мақсат | Сома", "Жол жөндеу | 2 500 000 000 теңге"),
        (ROAD, "Өңір | Бюджет, млрд теңге", "Атырау обл. | 2.5"),
        (ROAD, "Сала | Көрсеткіш", "Көлік | 2,5 млрд теңге"),
        (SCHOOLS, "Қала | Салынған мектеп саны | Жыл", "Астана | 7 | 2023 жыл"),
        (SCHOOLS, "Қала | Нысан | Саны | Жыл", "Тараз | Емхана | тоғыз | 2024"),
        ("Алматыда 5 мектеп, 7 балабақша салынды.", "Қала | Балабақша саны", "Алматы | 7"),
        ("Апат саны 4%-ға азайды.", "Көрсеткіш | Өзгеріс", "Апат | -4%"),
        ("Соңғы 3 жылда 8 көпір салынды.", "Кезең | Көпір саны", "Соңғы 3 жыл | 8"),
        ("Марафонға 2019 жүгіруші қатысты.", "Жарыс | Қатысушы саны", "Марафон | 2019"),
    ],
)
def test_supported_rows(text, header, row):
    checks = check(text, header, row)
    assert [cell.reason for cell in checks] == [None] * len(row.split("|"))
    assert all(text[cell.span.start : cell.span.end] == cell.span.text for cell in checks)


@pytest.mark.parametrize(
    ("text", "header", "row", "column", "reason"),
    [
        (ROAD, "Өңір | Сома", "Атырау | 2,6 млрд теңге", 1, cells.NO_SUCH_FIGURE),
        (ROAD, "Өңір | Сома", "Атырау | 2,5 млн теңге", 1, cells.NO_SUCH_FIGURE),
        (ROAD, "Өңір | Сома", "Атырау | 2,5 млрд доллар", 1, cells.NO_SUCH_FIGURE),
        (ROAD, "Өңір | Сома", "Ақтөбе облысы | 2,5 млрд теңге", 0, cells.NOT_IN_TEXT),
        (ROAD, "Өңір | Сома", "Ақтөбе облысы | 2,5 млрд теңге", 1, cells.NO_SUBJECT),
        (ROAD, "Оқиға | Сома", "жөндеуге бөлінбеді | 2,5 млрд теңге", 0, cells.NOT_IN_TEXT),
        (ROAD, "Жыл | Сома", "2021 | 2,5 млрд теңге", 0, cells.NO_SUCH_PERIOD),
        (SCHOOLS, "Қала | Мектеп саны", "Алматы | 7", 1, cells.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Мектеп саны", "Астана | 5", 1, cells.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Саны", "Алматы | 9", 1, cells.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Саны | Жыл", "Тараз | 9 | 2023", 1, cells.OTHER_YEAR),
        (SCHOOLS, "Қала | 2023 жыл", "Тараз | 9", 1, cells.OTHER_YEAR),
        ("Жолға 4 млн теңге, суға 6 млн теңге бөлінді.", "Бағыт | Сома", "Жол | 6 млн теңге", 1, cells.OTHER_SUBJECT),
        ("Алматыда 5 мектеп, 7 балабақша салынды.", "Нысан | Саны", "Мектеп | 7", 1, cells.OTHER_SUBJECT),
        ("Апат саны 4%-ға өсті.", "Көрсеткіш | Өзгеріс", "Апат | -4%", 1, cells.NO_SUCH_FIGURE),
        ("Қалада 100-ден астам дәріхана бар.", "Нысан | Саны", "Дәріхана | 100-ден аз", 1, cells.NO_SUCH_FIGURE),
    ],
)
def test_unsupported_cells(text, header, row, column, reason):
    cell = check(text, header, row)[column]
    assert (cell.supported, cell.reason, cell.span) == (False, reason, None)


def test_a_base_of_comparison_does_not_date_a_figure():
    text = "2023 жылы өндіріс өсті. Бұл 2022 жылмен салыстырғанда 8 пайызға көп."
    assert all(cell.supported for cell in check(text, "Жыл | Өндіріс", "2023 | 8%"))


def test_a_fact_loses_a_wrong_year_and_keeps_the_rest():
    doc = document(SCHOOLS)
    wrong = fact(doc, 2, "емхана", "ашылды", "2023 жылы", "Таразда")
    kept, removed = verify_facts(doc, [wrong])
    assert kept == [replace(wrong, period=None)]
    assert [(removal.field, removal.text, removal.reason) for removal in removed] == [
        ("period", "2023 жылы", cells.OTHER_YEAR)
    ]


def test_a_fact_goes_with_an_invented_number_or_subject():
    doc = document(ROAD)
    right = fact(doc, 0, "жол жөндеуге", "бөлінді")
    invented = [replace(right, value=replace(right.value, number=3e9)), replace(right, subject=(Span("мектеп", 0, 6),))]
    kept, removed = verify_facts(doc, [*invented, right])
    assert kept == [right]
    assert [removal.field for removal in removed] == ["value", "subject"]
