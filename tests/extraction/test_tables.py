import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from keste.extraction.repeats import without_repeats
from keste.extraction.tables.affinity import affinities
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.grid import find_grids
from keste.extraction.tables.layout import group_facts, lay_out
from keste.extraction.tables.static import static_table
from keste.extraction.themes import ThemeFinder
from keste.training.layout import LaidOut, fit_affinity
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
    static, (dynamic,) = static_table(plan), dynamic_tables(doc, plan)
    assert static.rows[0][2:4] == ("≥ 20 пайыз (өсім, жоспар)", "Келесі жылға дейін (2025)")
    assert (dynamic.rows[0][1], dynamic.title) == ("≥ 20 пайыз (өсім, жоспар)", "Өнім, Келесі жылға дейін (2025)")


def test_a_subject_that_cannot_run_into_its_verb_stands_apart():
    doc = document("Қалада 46 мектеп бар. Оның 17-сі жөнделді. Техниканың 96 пайызы дайын тұр.")
    table = static_table(cells_of(doc, fact(doc, 1, "мектеп", "жөнделді"), fact(doc, 2, "Техниканың", "дайын тұр")))
    assert [row[1] for row in table.rows] == ["Мектеп: жөнделді", "Техника: дайын тұр"]


def test_one_measure_in_several_places_becomes_a_column():
    doc = document("Алматыда 5 мектеп, 2 емхана, Астанада 7 мектеп, 3 емхана салынды. Жолға 4 млн теңге бөлінді.")
    built = zip(range(4), ["мектеп", "емхана"] * 2, ["Алматыда"] * 2 + ["Астанада"] * 2, strict=True)
    facts = [fact(doc, at, subject, "салынды", scope=place) for at, subject, place in built]
    comparison, rest = dynamic_tables(doc, cells_of(doc, *facts, fact(doc, 4, "Жолға", "бөлінді")))
    assert comparison.columns == ("Өңір", "Салынған мектеп саны", "Салынған емхана саны")
    assert comparison.rows == (("Алматы", "5", "2"), ("Астана", "7", "3"))
    assert (rest.columns, rest.rows) == (("Көрсеткіш", "Сомасы"), (("Жолға бөлінген қаржы", "4 млн теңге"),))


def test_a_level_and_its_change_share_a_row():
    doc = document("Экспорт 19%-ға өсіп, 920 млрд теңгеге жетті.")
    (table,) = dynamic_tables(
        doc, cells_of(doc, fact(doc, 0, "Экспорт", "өсіп", kind="up"), fact(doc, 1, "Экспорт", "жетті"))
    )
    assert table.rows == (("Экспорт", "19% (өсім)", "920 млрд теңге"),)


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
    (table,) = dynamic_tables(doc, cells_of(doc, *(fact(doc, at, "Қамту деңгейі", "өсті") for at in range(2))))
    assert table.rows == (("Қамту деңгейі", "29 пайыз (бұрынғы)", "34 пайыз"),)


def laid_out(doc, *facts):
    return lay_out(doc, group_facts(ThemeFinder(), [doc], [facts])[0], ["dynamic"])


def test_figures_of_one_row_each_keep_their_own_verb():
    doc = document("Биыл 500 адам ауырып, адамдардың 3 пайызы қайтыс болды.")
    (table,) = laid_out(doc, fact(doc, 0, "адам", "ауырып"), fact(doc, 1, "адамдардың", "қайтыс болды"))
    assert (table.columns[1:], table.rows) == (("Ауырғаны", "Қайтыс болғаны"), (("Адам", "500", "3 пайыз"),))


def test_like_figures_in_distant_paragraphs_meet_in_one_column():
    between = "Жиын өтті. " * 12
    doc = document(f"Ақмола облысында 40 тонна бидай жиналды. {between}Абай облысында 70 тонна бидай жиналды.")
    places = enumerate(("Ақмола облысында", "Абай облысында"))
    (table,) = laid_out(doc, *(fact(doc, at, "бидай", "жиналды", scope=place) for at, place in places))
    assert table.columns == ("Өңір", "Жиналған бидай көлемі")
    assert table.rows == (("Ақмола облысы", "40 тонна"), ("Абай облысы", "70 тонна"))


@given(st.integers(1, 9).flatmap(lambda n: st.tuples(*[arrays(float, (n, n), elements=st.floats(0, 0.5))] * 2)))
def test_each_fact_has_a_cell_of_its_own(chances):
    grids = find_grids(*(each + each.T for each in chances))
    cells = [{*row} & {*column} for grid in grids for row in grid.rows for column in grid.columns]
    assert sorted(tuple(cell) for cell in cells if cell) == [(at,) for at in range(len(chances[0]))]


def test_the_layout_network_learns_its_references():
    doc = document("Алматыда 5 мектеп, Астанада 7 емхана, Таразда 9 көпір салынды.")
    facts = cells_of(doc, *(fact(doc, at, noun) for at, noun in enumerate(("мектеп", "емхана", "көпір"))))
    together, apart = (
        affinities(facts, fit_affinity([LaidOut(facts, places)] * 200))[0][0, 1]
        for places in ([(0, at, 0) for at in range(3)], [(at, 0, 0) for at in range(3)])
    )
    assert together > 0.8 > 0.2 > apart
