import tomllib
import zipfile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.programs import ROOT, build_wheel


def test_the_wheel_holds_everything_under_keste_names(tmp_path):
    files = {file.filename: file.file_size for file in zipfile.ZipFile(build_wheel(tmp_path)).infolist()}
    assert all(name.startswith("keste") for name in files)
    assert {"keste_dags/keste_tabulate.py", "keste/sample/articles.jsonl", "keste/kazakh/data/units.toml"} <= set(files)
    for model in ("linker", "reader"):
        assert 1e6 < sum(size for name, size in files.items() if f"{model}/weights/" in name) <= 15e6


def test_the_pins_satisfy_the_ranges():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(line.split("==") for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line)
    for wanted in map(Requirement, sum(project["optional-dependencies"].values(), project["dependencies"])):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier
