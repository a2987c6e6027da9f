import io
import json
import subprocess
import sys

import pytest

from keste.cli.main import main
from tests.builders import ROAD, tabulate_all


@pytest.fixture
def keste(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    lines = [
        {"id": "good", "text": ROAD},
        {"id": "russian", "text": "В городе 5 школ."},
        {"id": "plain", "text": "Мереке өтті."},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))

    def run(*arguments):
        return main(arguments), *capfd.readouterr()

    return run


def test_extract_keeps_the_order_names_the_refused_and_needs_no_store(keste, home):
    status, out, errors = keste("extract", "in.jsonl", "missing.txt", "--format", "jsonl")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["id"], len(line["facts"]), "error" in line) for line in lines[:3]] == [
        ("good", 1, False),
        ("russian", 0, True),
        ("plain", 0, False),
    ]
    assert "in.jsonl:2: article russian: the text is not Kazakh" in errors
    assert "missing.txt: No such file" in errors
    assert status == 3
    assert not home.exists()


def test_extract_reads_standard_input(keste, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(ROAD.encode())))
    status, out, _ = keste("extract")
    assert status == 0
    assert "| 2,5 млрд теңге |" in out


def test_an_output_never_overwrites_its_input(keste, tmp_path):
    before = (tmp_path / "in.jsonl").read_bytes()
    assert keste("extract", "in.jsonl", "-o", "in.jsonl")[0] == 1
    assert (tmp_path / "in.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "opening"),
    [("md", b"## "), ("jsonl", b'{"id"'), ("csv", b"\xef\xbb\xbf"), ("xlsx", b"PK"), ("html", b"<!doctype")],
)
@pytest.mark.parametrize("command", ["extract", "verify"])
def test_the_extension_chooses_the_format(keste, tmp_path, command, name, opening):
    (tmp_path / "pair.json").write_text(json.dumps({"text": ROAD, "table": "| Сома |\n|---|\n| 5 |"}))
    assert keste(command, "pair.json", "-o", f"out.{name}")[0] == 0
    assert (tmp_path / f"out.{name}").read_bytes().startswith(opening)


def test_verify(keste, tmp_path):
    pairs = [
        {"id": 1, "text": ROAD, "table": "| Өңір | Сома |\n|---|---|\n| Атырау | 7 теңге |"},
        {"id": 2, "text": ROAD},
    ]
    (tmp_path / "pairs.json").write_text(json.dumps(pairs))
    status, out, errors = keste("verify", "pairs.json", "--format", "jsonl")
    place, figure = json.loads(out.splitlines()[0])["cells"]
    assert (place["supported"], place["span"]["text"]) == (True, "Атырау")
    assert (figure["row"], figure["column"], figure["supported"]) == (0, 1, False)
    assert (status, "holds no Markdown table" in errors) == (3, True)


def test_from_ingest_to_export(keste, store):
    assert keste("ingest", "in.jsonl", "--source", "mine")[:2] == (
        3,
        "Articles: 2 new, 0 changed, 0 unchanged, 1 refused.\n",
    )
    assert "no tables yet" in keste("show", "good")[2]
    tabulate_all(store)
    line = json.loads(keste("export", "--source", "mine")[1])
    assert (line["id"], line["value"]["number"]) == ("good", 2_500_000_000)
    assert "Атырау облысы" in keste("show")[1]
    assert keste("status")[1] == "mine: 2 articles (2 distinct), 2 tabulated, 0 quarantined; 1 facts\n"


def test_the_command_line_starts_without_the_heavy_libraries():
    probe = (
        "import sys, keste.cli.main; print({'torch', 'airflow', 'sqlalchemy', 'numpy', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ingest", "missing.csv"], "No such file"),
        (["ingest", "in.jsonl", "--source", "demo"], "name of the bundled sample"),
        (["export", "-o", "facts.html"], "cannot write .html"),
    ],
)
def test_a_command_that_does_nothing_fails_and_says_why(keste, arguments, cause):
    status, _, errors = keste(*arguments)
    assert (status, cause in errors) == (1, True)
