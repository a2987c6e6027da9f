import json

import pytest

from keste import sample
from keste.cli.main import main
from keste.formats.examples import read_examples
from keste.workflows.datasets import load_examples, named_dataset
from tests.builders import ROAD
from tests.programs import ROOT

HEADER = "| Тақырып | Оқиға | Көрсеткіш | Кезең | Қосымша мәлімет |\n|---|---|---|---|---|\n"
STATIC = HEADER + "| Көлік | Жол жөндеуге бөлінді | 2,5 млрд теңге | Биыл | Атырау облысы |"
DYNAMIC = "### Жол жөндеу\n| Өңір | Бөлінді |\n|---|---|\n| Атырау облысы | 2,5 млрд теңге |"


def imported(store, path, *options):
    status = main(["datasets", "import", str(path), "--name", path.name, *map(str, options)])
    return status, load_examples(store, named_dataset(store, path.name).object) if status != 1 else []


def write(path, *records):
    path.write_text("\n".join(json.dumps(record, ensure_ascii=False) for record in records), "utf-8")
    return path


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "xlsx"])
def test_pairs_and_facts_go_out_and_come_back(store, tmp_path, suffix):
    text = f"- {ROAD}"
    pairs = write(
        tmp_path / "pairs",
        *({"id": 1, "text": text, "table": t, "regime": r} for t, r in ((STATIC, "Static"), (DYNAMIC, "dynamic"))),
    )
    _, (example,) = imported(store, pairs)
    assert [(table.columns[0], table.title) for table in example.tables] == [("Сала", None), ("Өңір", "Жол жөндеу")]
    for name in ("pairs", "sample"):
        assert main(["datasets", "export", name, "-o", str(tmp_path / f"{name}.{suffix}")]) == 0
    assert imported(store, tmp_path / f"pairs.{suffix}") == (0, [example])
    _, again = imported(store, tmp_path / f"sample.{suffix}")
    assert [each.article for each in again] == [each.article for each in read_examples(sample.PATH)]


def test_bad_records_are_named_by_line_and_the_others_are_kept(store, tmp_path, capsys):
    tables = (STATIC, STATIC.replace("2,5", "7,1"), "кесте жоқ", DYNAMIC + " 5 |")
    status, examples = imported(
        store,
        write(tmp_path / "mixed.jsonl", *({"text": f"{ROAD} {'а' * at}", "table": t} for at, t in enumerate(tables))),
    )
    second, third, fourth = capsys.readouterr().err.splitlines()
    assert (status, len(examples)) == (3, 1)
    assert ("mixed.jsonl:2" in second, "'7,1 млрд теңге': the text has no such figure" in second) == (True, True)
    assert (":3: `table` holds no Markdown" in third, ":4: a row of the table has more" in fourth) == (True, True)


def test_a_spreadsheet_with_a_column_for_each_of_a_schemas(store, tmp_path, capsys):
    (tmp_path / "pubs.csv").write_text(
        "Text;NAME;area\nThe Mill is by the river.;The Mill;riverside\nA pub.;The Ritz;\n"
    )
    status, (example,) = imported(
        store, tmp_path / "pubs.csv", "--schema", ROOT / "benchmarks/schemas/restaurants.toml"
    )
    assert (status, example.tables[0].rows[0][:4], example.is_literal) == (3, ("The Mill", "-", "-", "riverside"), True)
    assert "'The Ritz': the text does not say this" in capsys.readouterr().err


def test_the_papers_unsupported_pairs_are_refused(store, capsys):
    if not (path := ROOT.parent / "shared/data/news/unsupported-pairs.jsonl").exists():
        pytest.skip("the paper's released pairs are not beside this checkout")
    imported(store, path)
    assert capsys.readouterr().err.count("its text does not support") >= 95


def test_a_repeated_id_a_blank_table_and_a_wrong_number_refuse_only_their_records(store, tmp_path, capsys):
    value = {"text": "2,5 млрд теңге", "start": 35, "end": 49, "number": 7}
    labels = [
        {"table": STATIC},
        {"table": STATIC},
        {"table": ""},
        {"facts": [{"value": value, "subject": []}]},
        {"table": "-"},
    ]
    records = ({"id": max(at, 1), "text": ROAD + " ." * at} | own for at, own in enumerate(labels))
    _, examples = imported(store, write(tmp_path / "mixed.jsonl", *records))
    causes = [line.rpartition(": ")[2][:15] for line in capsys.readouterr().err.splitlines()]
    assert (len(examples), causes) == (2, ["an earlier reco", "its `table` is ", "a fact gives 7 "])


def test_a_schemas_column_may_have_the_name_of_an_articles_field(store, tmp_path):
    (tmp_path / "own.toml").write_text("language = 'en'\ncolumns = [{name = 'Title'}, {name = 'Date'}]")
    (tmp_path / "films.csv").write_text("text,Title,Date\nDune opens on Friday.,Dune,Friday\n")
    _, (example,) = imported(store, tmp_path / "films.csv", "--schema", tmp_path / "own.toml")
    assert (example.tables[0].rows, example.article.title) == ((("Dune", "Friday"),), None)
