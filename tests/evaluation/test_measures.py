from dataclasses import replace

import pytest

from keste import sample
from keste.evaluation.analysis import analyse
from keste.evaluation.scoring import score_record
from keste.extraction.tables.markdown import parse_tables
from keste.formats.examples import read_examples
from keste.types.article import LabelledArticle
from keste.types.example import Example, Prediction
from keste.types.table import Removal, Table
from tests.builders import PUBLISHED, document, fact, quote

TEXT = (
    "2023 жылы Алматыда 5 мектеп, Астанада 7 мектеп салынды. Жолға 40 млн теңге бөлінді. "
    "Биыл 9 емхана ашылады. Екі ел арасындағы сауда өсті. Иә, 5 мектеп салынды."
)
DOC = document(TEXT)
FACTS = (
    fact(DOC, 0, "мектеп", "салынды", "2023 жылы", "Алматыда"),
    fact(DOC, 1, "мектеп", "салынды", "2023 жылы", "Астанада"),
    fact(DOC, 2, "Жолға", "бөлінді", "2023 жылы"),
    fact(DOC, 3, "емхана", "ашылады", "Биыл", status="planned"),
)
LABELLED = Example(
    LabelledArticle(TEXT, "a", published=PUBLISHED, facts=FACTS, unscored=(quote(TEXT, "5", len(TEXT)),))
)
HEADER = "| Оқиға | Көрсеткіш | Жыл | Қала |\n|---|---|---|---|\n"
ROWS = [
    "| Мектеп салынды | 5 | 2023 | Алматы |",
    "| Мектеп салынды | жеті | 2023 жыл | Астана қаласы |",
    "| Жолға бөлінді | 40 000 000 теңге | 2023 | - |",
    "| Емхана ашылады | 9 | 2024 | - |",
]


def tables(rows, header=HEADER):
    return tuple(Table("dynamic", None, table.columns, table.rows) for table in parse_tables(header + "\n".join(rows)))


PAIR = Example(LabelledArticle(TEXT, "a", published=PUBLISHED), tables(ROWS))
either_kind_of_label = pytest.mark.parametrize("example", [LABELLED, PAIR], ids=["facts", "table"])


def measures(example, rows, header=HEADER):
    return score_record(example, Prediction("a", tables=tables(rows, header))).measures


def of_facts(*facts):
    return score_record(LABELLED, Prediction("a", facts)).measures


@either_kind_of_label
def test_a_right_table_in_any_order_scores_in_full(example):
    assert set(measures(example, ROWS[::-1]).values()) == {1}


def test_another_layout_of_the_same_facts_is_covered():
    found = measures(
        LABELLED, ["| Алматы | 5 |", "| Астана | 7 |"], "| Қала | 2023 жылы салынған мектеп саны |\n|-|-|\n"
    )
    assert (found["coverage"], found["accuracy"], found["precision"]) == (0.5, 1, 1)


def test_labels_score_in_full_against_themselves():
    for example in read_examples(sample.PATH):
        found = score_record(example, Prediction("", example.article.facts)).measures
        assert [found.get(name, 1) for name in ("coverage", "accuracy", "precision")] == [1, 1, 1]


@either_kind_of_label
def test_values_swapped_between_rows_are_punished(example):
    swapped = [ROWS[0].replace("5", "7"), ROWS[1].replace("жеті", "5"), *ROWS[2:]]
    found = measures(example, swapped)
    assert (found["coverage"], found["precision"]) == (0.5, 0.5)
    assert found["accuracy"] < 0.75


def test_values_swapped_between_facts_are_punished():
    first, second = replace(FACTS[0], value=FACTS[1].value), replace(FACTS[1], value=FACTS[0].value)
    assert of_facts(first, second, *FACTS[2:])["coverage"] == 0.5


@either_kind_of_label
def test_junk_rows_are_punished(example):
    found = measures(example, [*ROWS, "| Көпір жөнделді | 11 | 2020 | Тараз |", "| бос сөз | жоқ нәрсе | - | - |"])
    assert (found["coverage"], found["precision"]) == (1, 4 / 6)
    assert found["accuracy"] == 14 / 20
    assert found["structure"] < 1


@either_kind_of_label
def test_padding_with_repeats_is_punished(example):
    found = measures(example, [*ROWS[1:], "| емханалар ашылады | тоғыз | 2024 | |", *ROWS[1:3]])
    assert found["compression"] == found["precision"] == 0.5
    assert found["accuracy"] < 0.6


@either_kind_of_label
def test_padding_a_cell_with_the_whole_text_is_punished(example):
    words = "Алматыда Астанада мектеп салынды жолға бөлінді емхана ашылады ел арасындағы сауда өсті"
    found = measures(example, [f"| {words} | {figure} | - | - |" for figure in ("5", "7", "40 млн теңге", "9")])
    assert found["coverage"] == 0
    assert found["accuracy"] <= 0.5


@either_kind_of_label
@pytest.mark.parametrize("markdown", ["", "Кешіріңіз, кесте жоқ.", HEADER])
def test_empty_or_unparsable_output_scores_nothing(example, markdown):
    assert set(measures(example, [], markdown).values()) == {0}


def test_a_denied_event_is_not_covered():
    assert measures(LABELLED, ["| Мектеп салынбады | 5 | 2023 | Алматы |"])["coverage"] == 0


def test_an_article_with_no_facts_counts_only_if_something_is_said():
    empty = Example(LabelledArticle(TEXT))
    assert measures(empty, []) == {}
    assert measures(empty, ROWS).keys() == {"accuracy", "precision", "compression", "structure"}
    assert measures(empty, ROWS)["accuracy"] == 0


def test_an_unscored_repeat_counts_neither_way():
    repeat = fact(DOC, 5, "мектеп", "салынды", "2023 жылы", "Алматыда")
    for facts in ((*FACTS, repeat), (repeat, *FACTS[1:])):
        assert (of_facts(*facts)["coverage"], of_facts(*facts)["precision"]) == (1, 1)


def test_structure_is_the_mean_of_its_three_parts():
    found = measures(
        LABELLED, ["| Мектеп | 5 | 1 | а |", "| Жол | көп | 2 |"], "| Нысан | Саны | Баған 3 | |\n|-|-|-|-|\n"
    )
    assert found["structure"] == pytest.approx((2 / 4 + 3 / 4 + 1 / 2) / 3)


def test_errors_are_traced_to_their_stage():
    predicted = Prediction(
        "a",
        facts=(replace(FACTS[2], period=None), replace(FACTS[3], status="reported"), fact(DOC, 4, "ел")),
        removed=(Removal("subject", "мектеп", FACTS[0].value, "any"),),
    )
    analysis = analyse([LABELLED], [predicted], [score_record(LABELLED, predicted)])
    assert [share.name.split(":")[0] for share in analysis.stages if share.count] == ["Linker", "Verification"]
    errors = {share.name.split(":")[0]: (share.count, share.out_of) for share in analysis.errors if share.count}
    assert errors == {
        "Missed": (2, 4),
        "Invented": (1, 3),
        "Wrong period": (1, 2),
        "Coreference": (1, 1),
        "Speculation taken as fact": (1, 1),
    }
    assert [line.fault for line in analysis.worst[0].lines] == [
        "missed",
        "missed",
        "wrong period",
        "wrong status",
        "invented",
    ]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (["| АИ-92 | 205 теңге |", "| АИ-95 | 255 теңге |"], ["| АИ-92 | 255 теңге |", "| АИ-95 | 205 теңге |"]),
        (["| Қарағанды | 5 |", "| Қаратау | 12 км |"], ["| Қарағанды | 12 км |", "| Қаратау | 5 |"]),
        (["| Алматы | 5 |", "| Астана | 7 |"], ["| Алматы Астана | 7 |", "| Алматы Астана | 5 |"]),
        (["| Көпір салынды | 5 |"], ["| Көпір салынбады | 5 |"]),
        (["| Экспорт | 5% (өсім) |"], ["| Экспорт | 5% (кему) |"]),
        (["| Мектеп | 12 |"], ["| Мектеп | < 12 |"]),
    ],
)
def test_a_table_that_says_something_else_covers_nothing(right, wrong):
    header = "| Атауы | Мәні |\n|-|-|\n"
    example = Example(PAIR.article, tables(right, header))
    assert (measures(example, right, header)["coverage"], measures(example, wrong, header)["coverage"]) == (1, 0)


def test_repeating_a_right_cell_gains_no_accuracy():
    row = "| Емхана ашылады | 9 | 1999 |"
    assert measures(LABELLED, [row + " емхана ашылады |" * 6])["accuracy"] == measures(LABELLED, [row])["accuracy"] < 1


def test_a_users_own_schema_is_scored_cell_by_cell_and_a_swap_is_wrong():
    def table(*rows):
        return (Table("static", None, ("Name", "Area"), rows),)

    example = Example(LabelledArticle("Two pubs."), table(("Mill", "North"), ("Oak", "South")), is_literal=True)
    answers = (table(("mill", "NORTH"), ("Oak", "-")), table(("Mill", "South"), ("Oak", "North")))
    found = [score_record(example, Prediction("", tables=tables)).measures for tables in answers]
    assert [(each["coverage"], each["precision"]) for each in found] == [(0.75, 1), (0.5, 0.5)]
