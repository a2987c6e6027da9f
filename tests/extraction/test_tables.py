import pytest

from keste.extraction.repeats import without_repeats
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.layout import group_facts, lay_out
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from tests.builders import ROAD, document, fact


def cells_of(doc, *facts):
    return [fact_cells(doc, each) for each in facts]


def test_the_static_table_has_the_five_columns():
    doc = document(ROAD)
    table = static_table(
        cells_of(doc, fact(doc, 0, "жол жөндеуге", "бөлінді", "Биыл", "Атырау облысында", "2024", sector="transport"))
    )
    assert table.columns == ("Сала", "Негізгі оқиға", "Көрсеткіш", "Кезең", "Қосымша")
    assert table.rows == (("Көлік", "Жол жөндеуге бөлінді", "2,5 млрд теңге", "2024", "Атырау облысы"),)
    assert table.sources == (((), ((22, 34), (50, 57)), ((35, 49),), ((0, 4),), ((5, 21),)),)


def test_plans_bounds_changes_and_deadlines_show_in_both_regimes():
    doc = document("Келесі жылға дейін өнімді 20 пайыздан астам арттыру жоспарланды.")
    plan = cells_of(
        doc,
        fact(doc, 0, "өнімді", "арттыру жоспарланды", "Келесі жылға дейін", iso="2025", status="planned", kind="up"),
    )
    for table in (static_table(plan), *dynamic_tables(plan)):
        assert {"≥ 20 пайыз (өсім, жоспар)", "Келесі жылға дейін (2025)"} <= set(table.rows[0])


def test_a_subject_that_cannot_run_into_its_verb_stands_apart():
    doc = document("Қалада 46 мектеп бар. Оның 17-сі жөнделді. Техниканың 96 пайызы дайын тұр.")
    table = static_table(cells_of(doc, fact(doc, 1, "мектеп", "жөнделді"), fact(doc, 2, "Техниканың", "дайын тұр")))
    assert [row[1] for row in table.rows] == ["Мектеп: жөнделді", "Техника: дайын тұр"]


def test_one_measure_in_several_places_becomes_a_column():
    doc = document("Алматыда 5 мектеп, 2 емхана, Астанада 7 мектеп, 3 емхана салынды. Жолға 4 млн теңге бөлінді.")
    built = zip(range(4), ["мектеп", "емхана"] * 2, ["Алматыда"] * 2 + ["Астанада"] * 2, strict=True)
    facts = [fact(doc, at, subject, "салынды", scope=place) for at, subject, place in built]
    comparison, rest = dynamic_tables(cells_of(doc, *facts, fact(doc, 4, "Жолға", "бөлінді")))
    assert comparison.columns == ("Өңір немесе ұйым", "Мектеп салынды", "Емхана салынды")
    assert comparison.rows == (("Алматы", "5", "2"), ("Астана", "7", "3"))
    assert (rest.columns, rest.rows) == (("Көрсеткіш", "Сомасы", "Оқиға"), (("Жол", "4 млн теңге", "бөлінді"),))


def test_a_level_and_its_change_share_a_row():
    doc = document("Экспорт 19%-ға өсіп, 920 млрд теңгеге жетті.")
    (table,) = dynamic_tables(
        cells_of(doc, fact(doc, 0, "Экспорт", "өсіп", kind="up"), fact(doc, 1, "Экспорт", "жетті"))
    )
    assert table.rows == (("Экспорт", "19% (өсім)", "920 млрд теңге", "жетті"),)


def test_a_repeat_is_one_fact_but_an_equal_number_elsewhere_is_not():
    doc = document(
        "Алматыда 5 мектеп салынды. Астанада 5 мектеп салынды. 5 мектеп жабылды. Иә, Алматыда 5 мектеп салынды."
    )
    facts = [
        fact(doc, 0, "мектеп", "салынды", scope="Алматыда"),
        fact(doc, 1, "мектеп", "салынды", scope="Астанада"),
        fact(doc, 2, "мектеп", "жабылды"),
        fact(doc, 3, "мектеп", "салынды", scope="Алматыда"),
    ]
    assert without_repeats(doc, facts) == facts[:3]


@pytest.mark.parametrize(
    ("text", "subject", "event", "expected"),
    [
        ("Жасақ құрамы 120 адамнан тұрады.", "Жасақ құрамы + адамнан", "тұрады", ("Жасақ құрамы, адам", "120 адам")),
        ("Ауылда 4 бөлмелі үй салынды.", "бөлмелі үй", "салынды", ("Бөлмелі үй", "4 бөлмелі")),
        ("Келгендердің ішінде 9 бала бар.", "Келгендердің + бала", "бар", ("Келгендер, бала", "9 бала")),
        ("Ұнның орташа бағасы 300 теңге болды.", "Ұнның + бағасы", "болды", ("Ұнның бағасы", "300 теңге")),
    ],
)
def test_a_row_reads_without_its_sentence(text, subject, event, expected):
    doc = document(text)
    (cells,) = cells_of(doc, fact(doc, 0, subject, event))
    assert (cells.subject.text, cells.value.text) == expected


@pytest.mark.parametrize(
    ("text", "subjects", "events"),
    [
        ("Инфляция 12,5% болды. Мөлшерлеме 12,5% болды.", ("Инфляция", "Мөлшерлеме"), ("болды", "болды")),
        ("АИ-92 құны 5 пайызға өсті. АИ-95 құны 5 пайызға өсті.", ("АИ-92 құны", "АИ-95 құны"), ("өсті", "өсті")),
        ("Жобаға 125 млн теңге бөлінді. Жобаға 125 млн теңге игерілді.", ("Жобаға", "Жобаға"), ("бөлінді", "игерілді")),
        ("Қалада 5 мектеп салынды. Тағы 5 мектеп салынбады.", ("мектеп", "мектеп"), ("салынды", "салынбады")),
    ],
)
def test_equal_figures_that_say_different_things_both_stay(text, subjects, events):
    doc = document(text)
    facts = [fact(doc, at, subjects[at], events[at]) for at in range(2)]
    assert without_repeats(doc, facts) == facts


def test_a_change_from_one_level_to_another_is_one_row():
    doc = document("Қамту деңгейі 29 пайыздан 34 пайызға өсті.")
    (table,) = dynamic_tables(cells_of(doc, *(fact(doc, at, "Қамту деңгейі", "өсті") for at in range(2))))
    assert table.rows == (("Қамту деңгейі", "29 пайыз (бұрынғы)", "34 пайыз", "өсті"),)


def dynamic_rows(doc, *facts):
    return [table.rows for table in lay_out(doc, group_facts(ThemeFinder(), [doc], [facts])[0], ["dynamic"])]


def test_a_figure_with_its_own_subject_shares_a_row_and_says_what_it_is():
    doc = document("Ауруханаға 40 млн теңгеге 3 аппарат алынды.")
    facts = fact(doc, 0, "Ауруханаға", "алынды"), fact(doc, 1, "аппарат", "алынды")
    assert dynamic_rows(doc, *facts) == [(("Аурухана", "40 млн теңге", "3 аппарат", "алынды"),)]


def test_figures_with_other_verbs_keep_their_own_rows():
    doc = document("Биыл 500 адам ауырып, адамдардың 3 пайызы қайтыс болды.")
    (rows,) = dynamic_rows(doc, fact(doc, 0, "адам", "ауырып"), fact(doc, 1, "адамдардың", "қайтыс болды"))
    assert len(rows) == 2


def test_a_stretch_with_no_figure_parts_two_tables():
    for between, tables in ((1, 1), (5, 2)):
        doc = document("Ауылда 5 мектеп салынды. " + "Жиын өтті. " * between + "Егіннен 7 тонна бидай жиналды.")
        assert len(dynamic_rows(doc, fact(doc, 0, "мектеп"), fact(doc, 1, "бидай"))) == tables
