import json
import shutil

import pytest
from safetensors.torch import load_file, save_file

from keste import sample
from keste.cli.main import main
from keste.errors import InputError
from keste.evaluation import statistics
from keste.extraction.generative.schema import NEWS
from keste.extraction.linker.config import BUNDLED
from keste.formats.examples import read_examples
from keste.store.evaluations import find_evaluations
from keste.types.article import LabelledArticle
from keste.types.example import Example
from keste.workflows import evaluate
from keste.workflows.datasets import register_dataset
from keste.workflows.reports import load_report
from tests.builders import ROAD, document, fact
from tests.judge import mock_judge
from tests.language_models import mock_generator

TABLE = "| Өңір | Жол жөндеуге бөлінді |\n|---|---|\n| Атырау облысы | 2,5 млрд теңге |"


@pytest.fixture
def run(store, monkeypatch):
    monkeypatch.setattr(statistics, "FEWEST_RECORDS", 3)
    register_dataset(store, "few", read_examples(sample.PATH)[:3])

    def all_steps(run_id, candidate=None, judge=None, with_ablations=False):
        predicted = evaluate.predict(store, run_id, "few", candidate, with_ablations=with_ablations)
        return evaluate.report(
            store, predicted, evaluate.score(store, predicted), evaluate.judge(store, predicted, judge)
        )

    return all_steps


def test_a_run_is_compared_with_the_one_before(run, store):
    first = run("first", with_ablations=True)
    with mock_judge(lambda _: 4) as (settings, _):
        second = run("second", judge=settings)
    assert (first.verdict, second.verdict) == (None, "no clear difference")
    assert "journalistic_value" not in first.summary.measures
    assert (
        second.summary.measures["journalistic_value"].mean
        == second.summary.regimes.first["journalistic_value"].mean
        == 0.75
    )
    *others, literal = (comparison.differences["coverage"].change.mean for comparison in first.ablations.values())
    assert literal < -0.5 < min(others)
    with store.database.reading() as connection:
        assert [load_report(store, each) for each in find_evaluations(connection, 5)] == [second, first]


def test_a_damaged_candidate_is_worse(run, tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "candidate")
    head = load_file(BUNDLED / "head.safetensors")
    save_file(head | {"points.2.weight": -head["points.2.weight"]}, folder / "head.safetensors")
    report = run("candidate", folder)
    assert (report.verdict, report.baseline) == ("worse", "the serving model")


def test_a_dataset_goes_out_and_comes_back_the_same_and_keeps_its_name(any_store, tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text(f'Мәтін;Кесте\n{ROAD};"{TABLE}"\n', "utf-8-sig")
    assert main(["datasets", "import", str(tmp_path / "pairs.csv")]) == 0
    assert main(["datasets", "export", "pairs", "-o", str(tmp_path / "out.jsonl")]) == 0
    assert register_dataset(any_store, "again", read_examples(tmp_path / "out.jsonl")).labels == "tables"
    with pytest.raises(InputError, match="already another dataset"):
        register_dataset(any_store, "pairs", read_examples(sample.PATH))
    main(["datasets", "list", "--format", "jsonl"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["articles"] == 1


def test_keste_evaluate_needs_no_store_and_counts_a_missing_answer_as_empty(tmp_path, capsys, home):
    (tmp_path / "gold.json").write_text(json.dumps([{"id": name, "text": ROAD, "table": TABLE} for name in "ab"]))
    (tmp_path / "mine.json").write_text(json.dumps({"id": "b", "table": TABLE}))
    assert main(["evaluate", str(tmp_path / "gold.json"), str(tmp_path / "mine.json"), "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["coverage"] == {"mean": 0.5, "interval": [0, 1], "records": 2}
    assert (found["journalistic_value"]["mean"], home.exists()) == (None, False)
    assert main(["evaluate", str(sample.PATH), str(tmp_path / "mine.json")]) == 1
    assert "cannot be paired" in capsys.readouterr().err


def test_the_generative_engine_is_evaluated_by_its_tables_with_its_own_ablations(store, monkeypatch):
    register_dataset(
        store,
        "road",
        [Example(LabelledArticle(ROAD, "a", facts=(fact(document(ROAD), 0, "жол жөндеуге", "бөлінді"),)))],
    )

    def write(request):
        system = request["messages"][0]["content"]
        return TABLE if NEWS.prompts.reasoning in system else "Кешіріңіз"

    with mock_generator(write, monkeypatch):
        predicted = evaluate.predict(store, "run", "road", None, engine="generative", with_ablations=True)
    report = evaluate.report(store, predicted, evaluate.score(store, predicted), evaluate.judge(store, predicted, None))
    losses = {
        name.partition(":")[0]: each.differences["coverage"].change.mean for name, each in report.ablations.items()
    }
    assert (losses["No reasoning prompt"], losses["No vote"], "No NER" in losses) == (-1, 0, False)
    assert (report.summary.measures["coverage"].mean, report.analysis.failures) == (1, {"unparsable": 5})
