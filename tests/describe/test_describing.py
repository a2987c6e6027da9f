import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keste
from keste.cli.main import main
from keste.describe import checking
from keste.describe.outline import Outline
from keste.extraction.tables.sheet import Sheet
from tests.builders import ROAD, SCHOOLS, table
from tests.language_models import mock_generator

TREND = table(" | 2019 | 2024", "Urban | 41 | 63", "Rural | 30 | 28", title="Internet use | Percent of households")


@pytest.mark.parametrize(
    ("given_table", "first"),
    [
        (SCHOOLS, "Салынған мектептер: мектеп саны бойынша ең жоғары көрсеткіш – Ақтөбе облысында (12), ең төменгісі – Атырау облысында (4)."),
        (table("Көрсеткіш | 2023 | 2024", "Экспорт | 500 млн теңге | 1,2 млрд теңге"), "Экспорт 2023 жылғы 500 млн теңгеден 2024 жылы 1,2 млрд теңгеге дейін өсті."),
        (table("Көрсеткіш | Саны", "Мектеп | 5", "Оқушы | 900", "Мұғалім | 70"), "Мектеп – 5, оқушы – 900, мұғалім – 70."),
        (table("Қала | Жыл | Халық", "Орал | 2020 | 40 мың адам", "Арал | 2020 | 9 мың адам", "Орал | 2024 | 50 мың адам"), "Оралда халық 2020 жылғы 40 мың адамнан 2024 жылы 50 мың адамға дейін өсті."),
        (table("Көрсеткіш | Саны", "Мектеп | 5", "Оқушы: қыздар | 900", "Атырау: ұлдар | 70"), "Мектеп – 5, оқушы: қыздар – 900, Атырау: ұлдар – 70."),
        (TREND, "Internet use: for “Urban”, the percentage of households increased from 41% in 2019 to 63% in 2024."),
        (table("Год | Население", "2020 | 18,6 млн", "2024 | 20 млн"), "В категории «Население» показатель вырос с 18,6 млн в 2020 году до 20 млн в 2024 году."),
        (table("Өңір | Әкім"), "Кесте бос."),
        (table("Region | Capital", "Abai | Semey"), "The table has no figures."),
    ],
)  # fmt: skip
def test_the_first_sentence(given_table, first):
    assert keste.describe_table(given_table).text.startswith(first)


@pytest.mark.parametrize(
    ("given_table", "false"),
    [
        (table("Ел | Кіріс 2023 | Шығыс 2024", "Қытай | 100 | 300"), "өсті"),
        (table("Ел | Нақты 2023 | Жоспар 2024", "Қытай | 100 | 300"), "өсті"),
        (table("Көлік | Жаңа көлік | Ескі көлік", "Toyota | 100 | 300"), "төмендеді"),
        (table("Өңір | Саны", "Атырау | ", "Алматы | 30", "Ақтөбе | 20", "Астана | 10"), "Атырау"),
        (table("Өңір | Саны", "Алматы | 30", "Ақтөбе | 20", "Астана | 10", title="Мектеп саны 15%-ға өсті"), "30%"),
        (table("Town | Age", "Oral | 10-50", "Aral | 20-30", "Shu | 25-28"), "a high of"),
        (table("ID | Town | Schools", "1 | Oral | 7", "2 | Aral | 9", "3 | Shu | 8"), "ID"),
    ],
)
def test_what_a_table_does_not_say_is_not_said(given_table, false):
    made = keste.describe_table(given_table)
    assert made.sentences
    assert false not in made.text


def test_a_row_of_the_static_table_is_a_sentence():
    static = keste.extract(keste.Article(ROAD.replace("Биыл", "2024 жылы"))).tables[0]
    assert keste.describe_table(static).text == "2024 жылы Атырау облысында жол жөндеуге 2,5 млрд теңге бөлінді."


def test_marked_cells_are_stated_and_no_others():
    made = keste.describe_table(SCHOOLS, cells=[(2, 2)])
    assert made.text.endswith("Қостанай облысында құны – 1,5 млрд теңге.")
    assert [(step.answer, step.cells) for step in made.blueprint] == [("1,5 млрд теңге", ((2, 2),))]
    with pytest.raises(keste.InputError, match="none of the marked cells"):
        keste.describe_table(SCHOOLS, cells=[(0, 3)])


@given(st.lists(st.lists(st.integers(0, 3000), min_size=2, max_size=2), min_size=1, max_size=6))
def test_any_figures_give_a_sentence_that_cites_them(rows):
    names = ("Урожай", "Вывоз", "Запасы", "Посевы", "Потери", "Закуп")
    lines = (f"{name} | {one} тонн | {other} тонн" for name, (one, other) in zip(names, rows, strict=False))
    made = keste.describe_table(table("Статья | Пшеница яровая | Ячмень озимый", *lines))
    assert made.sentences
    assert all(str(rows[row][column - 1]) in each.text for each in made.sentences for row, column in each.cells)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Urban use rose from 41% in 2019 to 63% in 2024, by 22 points.", None),
        ("In 2024, 63 percent of urban and 28 percent of rural households were online.", None),
        ("Urban use rose from 41% in 2019 to 64% in 2024.", checking.NOT_IN_TABLE),
        ("In 2024, 28 percent of urban and 63 percent of rural households were online.", checking.WRONG_OWNER),
        ("Urban use was 41% in 2024.", checking.WRONG_OWNER),
        ("Use was 63% in 2024.", checking.WRONG_OWNER),
        ("Rural use rose from 30% in 2019 to 28% in 2024.", checking.WRONG_DIRECTION),
        ("Rural use rose to 28% in 2024 from 30% in 2019.", checking.WRONG_DIRECTION),
        ("In 2024 use was highest for rural (28%) and lowest for urban (63%).", checking.NO_EXTREME),
        ("More households are online.", checking.NO_FIGURE),
    ],
)
def test_the_check(text, fault):
    assert checking.Checker(Outline(Sheet(TREND))).check(text).fault == fault


def test_another_language_needs_a_back_end_and_is_checked_too(monkeypatch):
    small = table("Қала | Мектеп", "Орал | 5")
    with pytest.raises(keste.InputError, match="in English needs a generative back end"):
        keste.describe_table(small, lang="en")
    with mock_generator(lambda request: "| City | Schools |\n|--|--|\n| Oral | 5 |", monkeypatch):
        assert keste.describe_table(small, lang="en").text == "For “Oral”, “Schools”, the figure is 5."


def test_the_batch_format(tmp_path, capsys):
    (path := tmp_path / "tables.jsonl").write_text(json.dumps({"id": "t", "table": vars(SCHOOLS)}))
    assert main(["describe", "--batch", str(path), "--lang", "kk", "--format", "jsonl"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert (line["id"], line["blueprint"][0]["answer"], line["blueprint"][0]["cells"]) == (
        "t",
        "Ақтөбе облысы, 12",
        [[1, 1]],
    )
