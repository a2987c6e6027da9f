import torch

from keste.describe.blueprints import blueprint_of, read_target, target_text, usable
from keste.describe.learned import HeldToNumbers
from keste.types.description import Described, Step
from keste.workflows.table_tasks.references import description_pairs
from tests.builders import table
from tests.language_models import mock_generator

REFERENCE = "In 2020, 17% of births were unplanned, while 26 percent came too soon."


def test_a_blueprint_has_a_pair_for_each_proposition():
    steps = blueprint_of(REFERENCE, "en")
    assert steps == [
        Step("In 2020, how many of births were unplanned?", "17%"),
        Step("How many came too soon?", "26 percent"),
    ]
    assert read_target(target_text(steps, REFERENCE, "en")) == (steps, REFERENCE)
    assert read_target("Blueprint: 17%. How many? | 17%. How")[1] == ""


def test_the_papers_filters():
    good = Step("How many were unplanned?", "17%")
    bad = [
        Step("How many", "17%"),
        Step("How many?", " "),
        Step("Was it 17%?", "17%"),
        Step("How many in 2019?", "17%"),
    ]
    assert usable([*bad, good], REFERENCE) == [good]


def test_a_blueprint_is_in_english_or_translated(store, monkeypatch):
    items = [
        Described("en", table("Births | Share", "Unplanned | 17%"), ("Unplanned births make up 17%.",), "en", "g"),
        Described("ru", table("Роды | Доля", "Незапланированные | 17%"), ("Таких родов 17%.",), "ru", "g"),
    ]
    assert description_pairs(store, items, ())[1].answer == "Таких родов 17%."
    english = "Blueprint: 17%. Unplanned births make up how many? Verbalization (ru): Таких родов 17%."
    assert description_pairs(store, items, ["blueprints"])[1].answer == english
    with mock_generator(
        lambda request: "17%" if "17" in request["messages"][1]["content"] else "Сколько?", monkeypatch
    ):
        assert description_pairs(store, items, ["translated_blueprints"])[1].answer.startswith(
            "Blueprint: 17%. Сколько?"
        )


def test_the_text_can_write_only_the_blueprints_numbers():
    pieces = [" word", " 1", "7", " 17", " 26", "5", "."]

    def allowed(text):
        scores = HeldToNumbers(pieces, lambda _: text, [["17", "26"]])(torch.zeros(1, 1), torch.zeros(1, len(pieces)))
        return [piece for piece, score in zip(pieces, scores[0], strict=True) if score == 0]

    assert allowed("Blueprint:") == [" word", " 1", " 17", " 26", "."]
    assert allowed("Blueprint: 17. How many? Verbalization (en):") == [" word", " 1", " 17", "."]
    assert allowed("Blueprint: 17. How many? Verbalization (en): 1") == ["7"]
