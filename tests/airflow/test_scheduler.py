"""Under a real scheduler, where a task runs in a process of its own and cannot see Airflow's database."""

import json

import psutil

from tests.builders import ROAD


def test_tabulate_under_the_scheduler(airflow, tmp_path):
    (tmp_path / "road.txt").write_text(ROAD, encoding="utf-8")
    assert airflow.keste("ingest", tmp_path / "road.txt", "--source", "mine").returncode == 0

    run = airflow.keste("run", "keste_tabulate")

    assert (run.returncode, "Published" in run.stderr) == (0, True), run.stderr
    assert ("cli", "success") in [(each["triggered_by"], each["state"]) for each in airflow.runs("keste_tabulate")]
    assert json.loads(airflow.keste("export", "--source", "mine").stdout)["value"]["number"] == 2_500_000_000


def test_only_loopback_is_open(airflow):
    processes = psutil.Process(airflow.process.pid).children(recursive=True)
    listening = {
        each.laddr.ip for process in processes for each in process.net_connections() if each.status == "LISTEN"
    }
    assert listening == {"127.0.0.1"}
