"""`keste_train` and `keste_evaluate` for questions and descriptions, without Airflow."""

import json
from dataclasses import replace

import pytest

import keste
from keste.cli.main import main
from keste.errors import InputError
from keste.evaluation.text import report_lines
from keste.formats.jsonl import to_json
from keste.store.models import find_models
from keste.training.job import Job
from keste.training.written_questions import held_out_questions
from keste.workflows.evaluations import steps_for
from keste.workflows.handover import get
from keste.workflows.table_tasks.datasets import register_items
from keste.workflows.table_tasks.tasks import QUESTIONS
from keste.workflows.train import steps
from keste.workflows.train.check import check
from keste.workflows.train.plan import Form, Plan
from tests.builders import table

HELD_OUT = held_out_questions()


def evaluated(store, benchmark, run="run", candidate=None):
    own = steps_for(store, benchmark)
    predicted = own.predict(store, run, benchmark, candidate, engine=None, with_ablations=True)
    return own.report(store, predicted, own.score(store, predicted), own.judge(store, predicted, None))


def trained(store, form):
    model = steps.train(store, plan := check(store, "training", form))
    obstacle = steps.report(store, plan, model, steps.predict(store, plan, model), None)
    with store.database.reading() as connection:
        return find_models(connection, id=model)[0], obstacle


def imported(tmp_path, name, records, *options):
    (path := tmp_path / f"{name}.jsonl").write_text("\n".join(map(to_json, records)), "utf-8")
    assert main(["datasets", "import", str(path), *options]) == 0


def test_questions_are_scored_by_language_and_type(store, tmp_path):
    imported(tmp_path, "asked", [replace(each, program=None) for each in HELD_OUT[:96]])
    first, second = evaluated(store, "asked"), evaluated(store, "asked", "again")
    assert first.summary.measures["f1"].mean >= first.summary.measures["em"].mean > 0.5
    assert {name: set(groups) for name, groups in first.groups.items()} == {
        "language": {"kk", "ru", "en"},
        "type of question": {"cell", "reasoning", "unanswerable"},
    }
    assert report_lines(second)[-1].startswith("No clear difference")


def test_a_reader_is_trained_on_the_sample_and_never_serves(store):
    model, obstacle = trained(store, Form("reader", preset="smoke", methods=["contrastive", "adversarial"]))
    assert (model.slot, model.parent, obstacle) == ("reader", "bundled", "it is from a smoke run")
    assert (model.settings["methods"], set(model.scores)) == (["contrastive", "adversarial"], {"em", "f1"})


def test_no_table_is_both_learned_and_measured_on(store):
    register_items(store, "learned", QUESTIONS, HELD_OUT[:90], "training")
    register_items(store, "measured", QUESTIONS, HELD_OUT[:3], "benchmark")
    with pytest.raises(InputError, match="1 tables of measured would be both"):
        check(store, "run", Form("reader", "learned", "measured"))
    assert register_items(store, "later", QUESTIONS, HELD_OUT[:90], "training").articles < 88
    with pytest.raises(InputError, match="no dataset of articles"):
        check(store, "run", Form("linker", "learned"))
    with pytest.raises(InputError, match="reader has no method 'blueprints'"):
        check(store, "run", Form("reader", "learned", methods=["blueprints"]))


def test_the_decoder_is_taught_the_answer_after_the_prompt_that_it_will_be_given(store, tiny_qwen):
    plan = get(store, check(store, "run", Form("answerer", preset="smoke", base_model=tiny_qwen)), Plan)
    pair = get(store, plan.job, Job).pairs[0]
    question = next(each for each in HELD_OUT if pair.request.messages[1][1].endswith(f"{each.question}</Question>"))
    assert pair.answer == (question.answer or "NONE")


def test_a_describer_is_trained_and_measured_against_the_default(store, tmp_path, capsys):
    def records(names):
        return [
            {"table": table("Town | Schools", f"{name} | {at}", "Oral | 50"), "references": f"{name} has {at} schools."}
            for at, name in enumerate(names, 2)
        ]

    imported(tmp_path, "towns", records(["Aral", "Esik"]))
    imported(tmp_path, "more", records(["Shu", "Arys", "Aksu"]), "--training")
    assert evaluated(store, "towns").summary.measures["attributable"].mean == 1
    model, _ = trained(store, Form("describer", "more", "towns", "smoke"))
    assert (model.slot, model.settings["methods"], "chrf" in model.scores) == ("describer", ["blueprints"], True)

    capsys.readouterr()
    assert main(["datasets", "export", "towns"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["references"] == ["Aral has 2 schools."]
    assert keste.describe_table(records(["Aral"])[0]["table"]).sentences
