"""The shipped reader, and the decoder on a stand-in server."""

import json

import pytest

import keste
from keste.cli.main import main
from keste.evaluation.answers import score_answer
from keste.training.written_questions import held_out_questions
from keste.types.article import Article
from keste.types.question import Answer
from keste.workflows.ask import Found, ask_each, caveat, serving_reader, sources_of
from keste.workflows.ingest import ingest
from tests.builders import PUBLISHED, ROAD, SCHOOLS, table, tabulate_all
from tests.language_models import mock_generator


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Ақтөбеде неше мектеп салынды?", "12"),
        ("Сколько стоили школы в Костанайской области?", "1,5 млрд теңге"),
        ("Which region built the most schools?", "Ақтөбе облысы"),
        ("How much did all the schools cost in total?", "4,5 млрд теңге"),
        ("Which region has the second most schools?", "Қостанай облысы"),
        ("How many regions built more than 5 schools?", "2"),
        ("Сколько больниц построили в Таразе?", None),
    ],
)
def test_a_question_in_any_of_the_languages(question, expected):
    assert keste.answer(question, SCHOOLS).answer.answer == expected


def test_an_answer_says_which_rank_it_is():
    assert (
        caveat(keste.answer("Which region has the second most schools?", SCHOOLS))
        == "The second largest of these cells:"
    )


@pytest.mark.parametrize(
    ("header", "row", "column", "caption"),
    [
        ("№ | Облыс | Саны", "1 | Ақтөбе | 12", 2, "Ақтөбе, Саны: 12"),
        ("№ | Облыс | Саны", "1 | Ақтөбе | 12", 1, "Облыс: Ақтөбе"),
        ("Құны | Саны | Мектеп", "5 млн теңге | 12 | 7-гимназия", 0, "7-гимназия, Құны: 5 млн теңге"),
        ("Жыл | Құны | Саны", "2024 | 5 млн теңге | 12", 2, "2024, Саны: 12"),
        ("Сала | Оқиға | Саны", "Білім | Мектеп салынды | 12", 2, "Мектеп салынды, Саны: 12"),
    ],
)
def test_a_cell_is_shown_with_the_name_of_its_row(header, row, column, caption):
    (source,) = sources_of(Found(Answer("", cells=((0, column),)), table(header, row)))
    assert source.caption == caption


def test_most_held_out_questions_are_answered():
    results = list(ask_each(serving_reader(None), held_out_questions()[:150]))
    assert sum(score_answer(*result)["em"] for result in results) >= 0.7 * len(results)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Балабақша қаншаға түседі?", "450 млн теңге"),
        ("When will the kindergarten be ready?", "2025 жыл"),
        ("Сколько стоит больница?", None),
    ],
)
def test_a_table_of_one_row(question, expected):
    one = table("Нысан | Құны | Мерзімі | Орын саны", "Балабақша | 450 млн теңге | 2025 жыл | 280", title="Жаңа нысан")
    assert keste.answer(question, one).answer.answer == expected


def test_every_row_of_a_long_table_counts():
    long = table("Ауыл | Мектеп саны", *(f"{at}-ауыл | {at % 5 + 1}" for at in range(5000)))
    answer = keste.answer("Сколько всего школ во всех сёлах?", long).answer
    assert (answer.number, len(answer.cells)) == (15_000, 5000)


def test_the_store_is_asked_and_the_answer_shows_its_sentence(any_store, capsys):
    other = "Биыл Ақтөбе облысында мектеп салуға 700 млн теңге бөлінді."
    ingest(
        any_store,
        [Article(text, name, published=PUBLISHED) for name, text in (("road", ROAD), ("school", other))],
    )
    tabulate_all(any_store)
    for choice in ([], ["--article", "road"]):
        assert main(["ask", "How much was allocated for road repairs in Atyrau?", *choice]) == 0
        first, *others = capsys.readouterr().out.splitlines()
        assert (first, ROAD in "".join(others)) == ("2,5 млрд теңге", True)
    assert main(["ask", "Сколько пшеницы собрали фермеры Атырау?"]) == 0
    assert capsys.readouterr().out == "No stored fact holds the answer.\n"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many of the 48 new schools in Aktobe region are rural?", "31"),
        ("Какая доля выпускников Актюбинской области получила грант?", "64%"),
        ("When did Atyrau allocate 2.5 billion tenge to road repairs?", "2024"),
    ],
)
def test_the_store_tells_the_figures_of_one_article_apart(store, question, expected):
    schools = "Ақтөбе облысында 48 жаңа мектеп салынды. Оның 31-і ауылдық мектеп. Түлектердің 64%-ы грант алды."
    ingest(store, [Article(text, name, published=PUBLISHED) for name, text in (("road", ROAD), ("school", schools))])
    tabulate_all(store)
    assert keste.answer(question).answer.answer == expected


def test_a_batch_keeps_the_place_of_a_bad_record(tmp_path, capsys):
    good = {"id": "a", "question": "Ақтөбеде неше мектеп салынды?", "table": vars(SCHOOLS)}
    ragged = {"columns": ["a", "b"], "rows": [[1]]}
    records = [good | {"id": "empty", "question": " "}, good, good | {"id": "ragged", "table": ragged}]
    (path := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert main(["ask", "--batch", str(path), "--format", "jsonl"]) == 3
    empty, answered, broken = map(json.loads, capsys.readouterr().out.splitlines())
    assert (answered["id"], answered["answer"], answered["cells"]) == ("a", "12", [[1, 1]])
    assert (empty["error"], broken["error"][:19]) == ("the question is empty", "the table is ragged")


@pytest.mark.parametrize(
    ("said", "expected"),
    [("12.", ("12", ((1, 1),))), ("23", ("23", ((0, 1), (1, 1), (2, 1)))), ("99", (None, ())), ("NONE", (None, ()))],
)
def test_the_decoder_is_believed_only_where_the_table_bears_it_out(said, expected, monkeypatch):
    with mock_generator(lambda request: said, monkeypatch) as (_, requests):
        answer = keste.answer("Неше мектеп салынды?", SCHOOLS, reader="decoder").answer
    assert (answer.answer, answer.cells) == expected
    assert "| Ақтөбе облысы | 12 |" in requests[0]["messages"][1]["content"]
