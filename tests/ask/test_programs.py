from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.ask.programs import execute
from keste.ask.search import find_program
from keste.errors import InputError
from keste.extraction.tables.quantities import column_alone, number_text, read_quantity
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import LANGUAGES
from keste.types.question import HEADER, Answer, Program, Question
from tests.builders import SCHOOLS, table


def of_column(operation, header, *cells):
    sheet = Sheet(table(f"Атауы | {header}", *(f"жол {at} | {cell}" for at, cell in enumerate(cells))))
    return execute(sheet, Program(operation, tuple((row, 1) for row in range(len(cells))), 0))


@pytest.mark.parametrize(
    ("operation", "header", "cells", "expected"),
    [
        ("sum", "Құны", ("2,1 млрд теңге", "900 млн теңге"), ("3 млрд теңге", 3_000_000_000)),
        ("difference", "Құны", ("1,2 млрд теңге", "900 млн теңге"), ("300 млн теңге", 300_000_000)),
        ("sum", "Құны, млн теңге", ("0,1", "0,2"), ("0,3 млн теңге", 300_000)),
        ("sum", "Салмағы", ("2 тонна", "500 келі"), ("2,5 тонна", 2.5)),
        ("sum", "Саны", ("600-ден астам", "500"), ("≈ 1100", 1100)),
        ("difference", "Уақыты", ("09:30", "18:00"), ("8,5 сағат", 8.5)),
        ("difference", "Жыл", ("1991", "2024"), ("33 жыл", 33)),
        ("largest", "Құны", ("900 млн теңге", "1,1 млрд теңге"), ("жол 1", None)),
        ("largest", "Салмағы", ("2 тонна", "2000 келі", "1 тонна"), ("жол 0; жол 1", None)),
        ("smallest", "Өсімі", ("1%", "-3%", "-3%"), ("жол 1; жол 2", None)),
        ("largest", "Жел", ("10–18 м/с", "10–14 м/с"), ("жол 0", None)),
        ("sum", "Құны", ("5 млн теңге", "3 млн доллар"), (None, None)),
        ("sum", "Салмағы", ("5 lb", "700 g"), (None, None)),
        ("sum", "100 мың адамға шаққанда", ("50", "7"), ("57", 57)),
        ("sum", "Табысы", ("-$500", "(100)", "$200"), (None, None)),
        ("sum", "Табысы ($ млн)", ("-500", "(100)", ".5"), ("-599,5 млн доллар", -599_500_000)),
        ("sum", "Табысы", ("$1.9M", "$300K"), ("2,2 млн доллар", 2_200_000)),
        ("sum", "Сомасы", ("1,200", "2.5"), ("1202,5", 1202.5)),
        ("sum", "Сомасы", ("1.200", "2,5"), ("1202,5", 1202.5)),
        ("difference", "Күні", ("2024-03-05", "15.03.2024"), ("10 күн", 10)),
        ("largest", "Саны", ("5", "белгісіз"), (None, None)),
    ],
)
def test_scales_and_units_are_respected(operation, header, cells, expected):
    answer = of_column(operation, header, *cells)
    assert (answer.answer, answer.number) == expected


def test_a_comparison_along_a_row_is_answered_by_its_header():
    sheet = Sheet(table("Көрсеткіш | 2023 | 2024", "Экспорт | 7 млн доллар | 9 млн доллар"))
    assert execute(sheet, Program("largest", ((0, 1), (0, 2)), HEADER)).answer == "2024"


@pytest.mark.parametrize(
    ("cell", "language", "number"),
    [("7,169", "en", 7169), ("7,169", "ru", 7.169), ("$1.5 billion", "en", 1.5e9), ("12 тыс. тонн", "ru", 12_000)],
)
def test_a_figure_is_read_in_its_tables_language(cell, language, number):
    assert float(read_quantity(cell, column_alone(language)).number) == number


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from(LANGUAGES))
def test_a_number_that_is_written_is_read_back(number, language):
    assert read_quantity(number_text(number, language), column_alone(language)).number == Decimal(number)


@given(st.text(max_size=30), st.sampled_from(LANGUAGES))
def test_any_cell_is_a_finite_figure_or_none(cell, language):
    assert (found := read_quantity(cell, column_alone(language))) is None or found.number.is_finite()


@pytest.mark.parametrize(
    ("question", "answer", "number", "expected"),
    [
        ("Кто строил в Актобе?", "«Ертіс» АҚ", None, Program("cell", ((1, 3),))),
        ("Барлығы неше мектеп салынды?", None, 23, Program("sum", ((0, 1), (1, 1), (2, 1)))),
        ("How many more schools has Aktobe than Atyrau?", None, 8, Program("difference", ((0, 1), (1, 1)))),
        ("Барлығы неше мектеп салынды?", None, 24, None),
    ],
)
def test_the_program_behind_an_answer_is_found(question, answer, number, expected):
    assert find_program(Question("", question, SCHOOLS, answer, number), Sheet(SCHOOLS)) == expected


def test_no_program_is_no_answer():
    assert execute(Sheet(SCHOOLS), Program("none")) == Answer()


def test_a_ragged_table_is_refused():
    with pytest.raises(InputError, match="ragged: row 2 has 1 cells, and the header 2"):
        Sheet(table("a | b", "1 | 2", "3"))


@pytest.mark.parametrize(
    ("names", "totals"),
    [
        (("Орал", "Тараз", "Барлығы"), {2}),
        (("Орал", "Тараз", "Республика бойынша"), {2}),
        (("Орал", "Тараз", "Қазақстан Республикасы"), {2}),
        (("Жалпы білім беру", "Спорт", "Мәдениет"), set()),
    ],
)
def test_a_total_is_known_by_its_name_and_its_sum(names, totals):
    rows = (f"{at} | {name} | {at}0" for at, name in enumerate(names, 1))
    assert Sheet(table("№ | Атауы | Саны", *rows)).totals == totals


def test_the_title_may_give_the_unit():
    sheet = Sheet(table("Ел | 2024 | Мәміле саны", "Қытай | 500 | 3", title="Экспорт, млн теңге"))
    assert [each.number for each in sheet.quantities.values()] == [500_000_000, 3]


@pytest.mark.parametrize(("rank", "expected"), [(2, "Қостанай облысы"), (3, "Ақтөбе облысы"), (4, None)])
def test_a_rank_counts_from_the_largest(rank, expected):
    assert execute(Sheet(SCHOOLS), Program("largest", ((0, 2), (1, 2), (2, 2)), 0, rank)).answer == expected
