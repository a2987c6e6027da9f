"""The steps of `keste_train`, without Airflow."""

import json
import logging
import shutil
from dataclasses import replace

import psutil
import pytest
from safetensors.torch import load_file, save_file
from transformers import AutoModelForImageTextToText

import keste
from keste import sample
from keste.archives import pack
from keste.cli.main import main
from keste.errors import InputError, ModelError
from keste.evaluation import statistics
from keste.extraction.generative.schema import load_schema
from keste.extraction.generative.setup import ADAPTER_WEIGHTS
from keste.extraction.linker.config import BUNDLED
from keste.formats.examples import read_examples
from keste.store.models import add_promotion, find_models, history_of
from keste.types.article import LabelledArticle
from keste.types.curves import Curves
from keste.types.example import Example
from keste.types.table import Table
from keste.workflows import registry, serving
from keste.workflows.datasets import register_dataset
from keste.workflows.train import steps
from keste.workflows.train.check import check
from keste.workflows.train.plan import Form
from tests.builders import ROAD

SAMPLE = read_examples(sample.PATH)


@pytest.fixture
def pubs(store, tmp_path):
    (path := tmp_path / "pubs.toml").write_text(
        "language = 'en'\ncolumns = [{name = 'Name'}]\nprompts.static = 'Name it.'\n"
        "sampling = {max_tokens = 6, samples = 1}"
    )
    names = [
        f"{one} {other}" for one in ("Red", "Old", "Big", "Wet") for other in ("Lion", "Mill", "Oak", "Fox", "Inn")
    ]
    examples = [
        Example(
            LabelledArticle(f"{name} is open.", name), (Table("static", None, ("Name",), ((name,),)),), is_literal=True
        )
        for name in names
    ]
    register_dataset(store, "pubs", examples, "training", load_schema(path))
    return path


def finish(store, plan):
    model = steps.train(store, plan)
    obstacle = steps.report(store, plan, model, steps.predict(store, plan, model), None)
    return model, obstacle, steps.promote_if_earned(store, model, "a test")


def registered(store, model_id):
    with store.database.reading() as connection:
        return find_models(connection, id=model_id)[0]


def test_a_killed_training_resumes_to_the_same_weights_and_generates(store, pubs, tiny_qwen, monkeypatch, caplog):
    form = Form("static", "pubs", preset="paper", base_model=tiny_qwen, epochs=4)
    whole = registered(store, steps.train(store, check(store, "whole", form)))
    with store.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM models")
    keep = steps._keep_checkpoint

    def keep_and_kill(*arguments):
        monkeypatch.setattr(steps, "_keep_checkpoint", keep)
        keep(*arguments)
        for child in psutil.Process().children():
            if "keste.training.child" in child.cmdline():
                child.kill()
                raise ModelError("killed")

    monkeypatch.setattr(steps, "_keep_checkpoint", keep_and_kill)
    plan = check(store, "killed", form)
    with pytest.raises(ModelError, match="killed"):
        steps.train(store, plan)
    with caplog.at_level(logging.INFO, "keste"):
        model, obstacle, is_promoted = finish(store, plan)

    assert "Resuming from step 1." in caplog.messages
    resumed = registered(store, model)
    assert len({(serving.model_folder(store, each) / ADAPTER_WEIGHTS).read_bytes() for each in (whole, resumed)}) == 1
    assert (resumed.curves, store.objects.keys_in("checkpoints")) == (whole.curves, [])
    assert ("too few articles" in obstacle, is_promoted, resumed.settings["lora"]["rank"]) == (True, False, 32)

    registry.promote(store, model, "a test", force=True)
    assert keste.extract("Red Fox is open.", schema=pubs).failures  # A random model writes no table.
    assert serving.serving_pipeline(None, pubs, None).recipe.generation.static.served_as == f"keste-{model}"

    registry.export_model(store, model, pubs.with_name("served"), for_vllm=True)
    names = {
        name.removeprefix("base_model.model.").partition(".lora_")[0]
        for name in load_file(pubs.with_name("served") / ADAPTER_WEIGHTS)
    }
    assert set() < names <= dict(AutoModelForImageTextToText.from_pretrained(tiny_qwen).named_modules()).keys()


def test_the_sequence_to_sequence_baseline_trains_and_a_smoke_run_never_serves(store, pubs):
    model, obstacle, is_promoted = finish(
        store, check(store, "run", Form("static", "pubs", None, "smoke", "google/flan-t5-small"))
    )
    found = registered(store, model)
    assert (obstacle, is_promoted, len(found.revision), "coverage" in found.scores) == (
        "it is from a smoke run",
        False,
        40,
        True,
    )
    with pytest.raises(InputError, match="smoke run"):
        registry.promote(store, model, "a test", force=True)


@pytest.fixture
def damaged(tmp_path):
    folder, head = shutil.copytree(BUNDLED, tmp_path / "damaged"), load_file(BUNDLED / "head.safetensors")
    save_file(head | {"points.2.weight": -head["points.2.weight"]}, folder / "head.safetensors")
    return folder


@pytest.fixture
def datasets(store, monkeypatch):
    monkeypatch.setattr(statistics, "FEWEST_RECORDS", 3)
    register_dataset(store, "desk", SAMPLE[:3])
    register_dataset(store, "more", SAMPLE[3:5], "training")


def trained_as(folder, monkeypatch):
    def run_job(job, workspace, _):
        shutil.copytree(folder, workspace.model)
        return Curves([(1, 1.0)])

    monkeypatch.setattr(steps, "run_job", run_job)


@pytest.mark.usefixtures("datasets")
def test_a_worse_candidate_is_refused_and_a_better_one_serves_until_rolled_back(store, damaged, monkeypatch, capsys):
    form, whole = Form(dataset="more", benchmark="desk"), keste.extract(ROAD).facts
    trained_as(damaged, monkeypatch)
    worse, obstacle, is_promoted = finish(store, check(store, "first", form))
    assert ("worse" in obstacle, is_promoted, main(["models", "promote", worse])) == (True, False, 1)

    assert main(["models", "promote", worse, "--force"]) == 0
    assert keste.extract(ROAD).facts != whole
    trained_as(BUNDLED, monkeypatch)
    better, obstacle, is_promoted = finish(store, check(store, "second", form))
    assert (obstacle, is_promoted, keste.extract(ROAD).facts, registered(store, better).parent) == (
        None,
        True,
        whole,
        worse,
    )
    with pytest.raises(InputError, match=f"overlaps what the model {better} was trained on"):
        check(store, "third", Form(dataset="desk", benchmark="more"))

    assert [main(["models", "rollback"]) for _ in range(3)] == [0, 0, 1]
    with pytest.raises(InputError, match="has changed since it was evaluated"):
        registry.promote(store, better, "a test")
    capsys.readouterr()
    main(["models", "list", "--format", "jsonl"])
    assert [json.loads(line)["serving"] for line in capsys.readouterr().out.splitlines()] == [False, False]


def test_of_two_promotions_at_once_one_wins(any_store, damaged):
    model = registry.import_model(any_store, damaged)
    with any_store.database.writing() as connection:
        seen = history_of(connection, "linker")
        assert [add_promotion(connection, seen, "linker", "promote", model.id, by) for by in "ab"] == [True, False]
    registry.export_model(any_store, model.id, damaged.with_name("copy"), for_vllm=False)
    assert pack(damaged.with_name("copy")) == pack(damaged)


@pytest.mark.usefixtures("datasets")
def test_a_benchmark_that_cannot_tell_is_refused(store, pipeline):
    excerpt = replace(
        SAMPLE[0].article, id="excerpt", text=SAMPLE[0].article.text[:400], facts=SAMPLE[0].article.facts[:1]
    )
    register_dataset(store, "leaky", [Example(excerpt)], "training")
    with pytest.raises(InputError, match="overlaps the training data in 1 articles: excerpt is a copy"):
        check(store, "run", Form(dataset="leaky", benchmark="desk"))

    outputs = zip(SAMPLE[5:8], pipeline.extract(example.article for example in SAMPLE[5:8]), strict=True)
    register_dataset(store, "own", [Example(replace(e.article, facts=found.facts)) for e, found in outputs])
    with pytest.raises(InputError, match="the serving model's own output"):
        check(store, "run", Form(dataset="more", benchmark="own"))


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (Form(dataset="nowhere"), "no dataset 'nowhere'"),
        (Form(dataset="pubs"), "facts, which the linker needs"),
        (Form("dynamic", "pubs"), "dynamic tables"),
        (Form(preset="paper"), "generative targets"),
        (Form(reviewed_only=True), "has been reviewed"),
    ],
)
def test_a_run_that_cannot_end_well_stops_at_the_check(store, pubs, form, cause):
    with pytest.raises(InputError, match=cause):
        check(store, "run", form)
