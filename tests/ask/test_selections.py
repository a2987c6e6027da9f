from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.ask.selections import named_amount, select
from keste.extraction.tables.quantities import number_text
from keste.extraction.tables.sheet import Sheet
from keste.training.reader_labels import label_of
from keste.types.question import Program, Question
from tests.builders import table

COSTS = Sheet(
    table(
        "Аудан | Құны", "Абай | 900 мың теңге", "Жарма | 2 млн теңге", "Аягөз | 3 млн теңге", "Барлығы | 5,9 млн теңге"
    )
)


@pytest.mark.parametrize(
    ("question", "amount"),
    [
        ("Неше ауданда құны 2 млн-нан асады?", 2_000_000),
        ("Неше мектепте 300-ден көп оқушы бар?", 300),
        ("Қанша жоба 1,5 мыңнан аз тұрады?", 1500),
        ("Со сколькими странами торговля превысила 20 млрд долларов в 2023 году?", 20_000_000_000),
        ("Сколько проектов дороже миллиона?", 1_000_000),
        ("How many of the 5 cities pay over 1,250,000 tenge?", 1_250_000),
        ("How many schools opened after 2019?", 2019),
        ("How many shops close after 18:30?", Decimal("18.5")),
        ("How many regions are there?", None),
    ],
)
def test_the_amount_of_a_question(question, amount):
    assert named_amount(question) == amount


@given(
    st.decimals("0.01", 999, places=2),
    st.sampled_from(
        [
            ("kk", "Неше жобаның құны {} млн теңгеден асады?"),
            ("ru", "Сколько проектов в 2024 году дороже {} миллионов?"),
            ("en", "How many projects cost over {} million in 2024?"),
        ]
    ),
)
def test_any_amount_is_read_back_with_its_scale(number, wording):
    assert named_amount(wording[1].format(number_text(number, wording[0]))) == number * 10**6


@pytest.mark.parametrize(
    ("selection", "rows"),
    [("whole", [0, 1, 2]), ("above", [2]), ("at least", [1, 2]), ("below", [0]), ("at most", [0, 1])],
)
def test_a_selection_respects_scales_and_leaves_the_total_out(selection, rows):
    cells = select(COSTS, list(COSTS.quantities), selection, "How many cost 2 million?")
    assert cells == [(row, 1) for row in rows]


def test_a_label_has_each_selection_that_gives_its_cells():
    question = Question("a", "How many cost over 1 million?", COSTS.table, program=Program("count", ((1, 1), (2, 1))))
    assert label_of(question, COSTS).selections == ("above", "at least")
