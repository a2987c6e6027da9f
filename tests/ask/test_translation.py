import json

import pytest

from keste.cli.main import main
from keste.formats.table_records import read_questions
from tests.builders import table
from tests.language_models import mock_generator

TABLE = table("Қала | Саны", "Орал | 5", "Тараз | 7")
WORDS = {
    "English": {
        "Қала": "City",
        "Саны": "Count",
        "Орал": "Oral",
        "Тараз": "Taraz",
        "Қай қалада 7?": "Which city has 7?",
    },
    "Russian": {
        "City": "Город",
        "Count": "Число",
        "Oral": "Уральск",
        "Taraz": "город Тараз",
        "Қай қалада 7?": "Где 7?",
    },
    "Kazakh": {"Где 7?": "7 қайда?"},
}


def translator(spoil=lambda text: text):
    def write(request):
        rules, text = (message["content"] for message in request["messages"])
        for old, new in next(own for language, own in WORDS.items() if language in rules).items():
            text = text.replace(old, new)
        return spoil(text)

    return write


@pytest.fixture
def translate(tmp_path, monkeypatch):
    record = {"id": "q", "question": "Қай қалада 7?", "table": vars(TABLE), "answer": "Тараз"}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))

    def run(write, *options):
        with mock_generator(write, monkeypatch):
            paths = str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.jsonl")
            return main(["datasets", "translate", *paths, "--to", "ru", *options]), [*read_questions(paths[2])]

    return run


def test_only_the_question_is_translated_and_can_be_reviewed(translate, tmp_path):
    status, (first, second) = translate(translator())
    assert (status, second.question, second.table, second.group) == (0, "Где 7?", TABLE, first.group)
    assert '"back_translation": "7 қайда?"' in (tmp_path / "out.jsonl").read_text("utf-8")


def test_a_table_goes_by_way_of_english_and_its_answer_with_it(translate):
    _, (_, second) = translate(translator(), "--tables")
    assert (second.table.columns, second.answer) == (("Город", "Число"), "город Тараз")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("| 5 |", "| 6 |"),
        lambda text: text.replace("| Oral | 5 |", "| 5 | Oral |"),
        lambda text: text.replace("| Oral | 5 |\n", ""),
        lambda text: text.replace("Где 7", "Где 8"),
    ],
)
def test_a_changed_shape_or_figure_is_filtered_out(translate, spoil):
    status, questions = translate(translator(spoil), "--tables")
    assert (status, len(questions)) == (3, 1)
