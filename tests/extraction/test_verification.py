from dataclasses import replace

import pytest

import keste
from keste.extraction.verification import cells, conflicts
from keste.extraction.verification.facts import verify_facts
from keste.types.fact import Span
from tests.builders import PUBLISHED, ROAD, document, fact

SCHOOLS = "2023 жылы Алматыда 5 мектеп, Астанада 7 мектеп салынды. Биыл Таразда 9 емхана ашылды."
TRADE = "Экспорт 78 млрд доллар, импорт 60 млрд доллар болды. Өнім 5 пайызға өсті, ал шығын 3 пайызға азайды."
REGIONS = ROAD + " Ақтөбе облысында 12 мектеп салынды. Қостанай облысында егін жиналды."
IN_TURN = "Алматы мен Астанада тиісінше 5 және 7 көпір бар."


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
        (TRADE, "Экспорт | Импорт", "78 млрд доллар | 60 млрд доллар"),
        (TRADE, "Атауы | Оқиға | Өзгеріс", "Шығын | азайды | 3% (кему)"),
        (IN_TURN, "Қала | Көпір саны", "Астана | 7"),
        (ROAD, "Өңір | Сома млрд теңге, 2024", "Атырау | 2,5"),
        ("Қалада 2015 кәсіпорын бар.", "Атауы | Мән", "Кәсіпорын | 2015"),
        ("Жобаға 5-7 млрд теңге керек.", "Атауы | Ең азы", "Жоба | 5 млрд теңге"),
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
        (SCHOOLS, "Қала | Мектеп саны", "Алматы | 7", 1, conflicts.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Мектеп саны", "Астана | 5", 1, conflicts.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Саны", "Алматы | 9", 1, conflicts.OTHER_SUBJECT),
        (SCHOOLS, "Қала | Саны | Жыл", "Тараз | 9 | 2023", 1, conflicts.OTHER_PERIOD),
        (SCHOOLS, "Қала | 2023 жыл", "Тараз | 9", 1, conflicts.OTHER_PERIOD),
        (
            "Жолға 4 млн теңге, суға 6 млн теңге бөлінді.",
            "Бағыт | Сома",
            "Жол | 6 млн теңге",
            1,
            conflicts.OTHER_SUBJECT,
        ),
        ("Алматыда 5 мектеп, 7 балабақша салынды.", "Нысан | Саны", "Мектеп | 7", 1, conflicts.OTHER_SUBJECT),
        ("Апат саны 4%-ға өсті.", "Көрсеткіш | Өзгеріс", "Апат | -4%", 1, cells.NO_SUCH_FIGURE),
        (TRADE, "Экспорт | Импорт", "60 млрд доллар | 78 млрд доллар", 0, conflicts.OTHER_SUBJECT),
        (TRADE, "Атауы | Өзгеріс", "Өнім | 5% (кему)", 1, conflicts.OTHER_DIRECTION),
        (TRADE, "Атауы | Өзгеріс", "Шығын | +3%", 1, conflicts.OTHER_DIRECTION),
        (REGIONS, "Өңір | Мақсат | Сома", "Қостанай облысы | жол жөндеу | 2,5 млрд теңге", 2, conflicts.OTHER_SUBJECT),
        (REGIONS, "Өңір | Мақсат | Сома", "Атырау облысы | мектеп | 2,5 млрд теңге", 2, conflicts.OTHER_SUBJECT),
        (REGIONS, "Нысан | Саны", "Мектеп | 12%", 1, cells.NO_SUCH_FIGURE),
        (ROAD, "Өңір | Сома", "Атырау | 2,5 млрд теңгеден астам", 1, cells.NO_SUCH_FIGURE),
        (IN_TURN, "Қала | Көпір саны", "Алматы | 7", 1, conflicts.OTHER_SUBJECT),
        (
            "АИ-92 бағасы 205 теңге, АИ-95 бағасы 255 теңге.",
            "Отын | Баға",
            "АИ-95 | 205 теңге",
            1,
            conflicts.OTHER_SUBJECT,
        ),
        ("Қызылжарда 5, Қызылордада 7 көпір бар.", "Жер | Саны", "Қызылжар | 7", 1, conflicts.OTHER_SUBJECT),
        ("Қаңтарда өсім 9,5 пайыз, ақпанда 9,3 пайыз.", "Ай | Өсім", "2024-02 | 9,5%", 1, conflicts.OTHER_PERIOD),
        ("Әкімдік 20 мектеп салуды жоспарлап отыр.", "Оқиға | Саны", "Мектеп салынды | 20", 1, conflicts.ONLY_PLANNED),
        ("Жобаға 5-7 млрд теңге керек.", "Атауы | Сома", "Жоба | 5 млрд теңге", 1, cells.NO_SUCH_FIGURE),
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
        ("period", "2023 жылы", conflicts.OTHER_PERIOD)
    ]


def test_a_fact_goes_with_an_invented_number_or_subject():
    doc = document(ROAD)
    right = fact(doc, 0, "жол жөндеуге", "бөлінді")
    invented = [replace(right, value=replace(right.value, number=3e9)), replace(right, subject=(Span("мектеп", 0, 6),))]
    kept, removed = verify_facts(doc, [*invented, right])
    assert kept == [right]
    assert [removal.field for removal in removed] == ["value", "subject"]
