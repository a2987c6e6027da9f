import json
import os
import subprocess
import sys

from keste.launch.environment import airflow_environment
from keste.settings import Settings
from tests.embedded_airflow import run_keste
from tests.mailbox import mailbox
from tests.site import Site, answer

DESCRIBE = """
import json, sys
from airflow.configuration import conf
from airflow.dag_processing.dagbag import DagBag
bag = DagBag(conf.get("core", "dags_folder"))
dags = {
    name: {
        "triage notes": "If this fails" in dag.doc_md,
        "tagged": "keste" in dag.tags,
        "one run at a time": dag.max_active_runs == 1,
        "no catch-up": not dag.catchup,
        "retries": all(task.retries for task in dag.tasks),
        "labelled form": all("title" in dag.params.get_param(field).schema for field in dag.params),
    }
    for name, dag in bag.dags.items()
}
heavy = sorted({"torch", "great_expectations", "sklearn", "boto3", "pandas"} & set(sys.modules))
print(json.dumps({"dags": dags, "errors": bag.import_errors, "heavy": heavy}))
"""


def test_every_dag_keeps_the_policy():
    environment = airflow_environment(Settings.from_environment())
    found = json.loads(subprocess.check_output([sys.executable, "-c", DESCRIBE], env=environment).splitlines()[-1])
    assert (found["errors"], found["heavy"]) == ({}, [])
    assert "keste_tabulate" in found["dags"]
    assert [
        (name, rule) for name, rules in found["dags"].items() for rule, is_kept in rules.items() if not is_kept
    ] == []


def test_keste_run_checks_the_form():
    wrong = run_keste("run", "keste_tabulate", "--conf", '{"shard_size": 0}')
    assert (wrong.returncode, "shard_size: 0 is less than" in wrong.stderr) == (1, True)


def test_the_launcher_cannot_be_pointed_at_another_airflow(monkeypatch, home):
    monkeypatch.setenv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "postgresql://elsewhere/airflow")
    assert str(home) in airflow_environment(Settings.from_environment())["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"]


NOTIFIER = """
from pathlib import Path
from airflow.sdk import BaseNotifier

class ToFile(BaseNotifier):
    def notify(self, context):
        Path(__file__).with_name("alert").write_text(str(context["exception"]))

notifier = ToFile()
"""


def test_a_bad_night_fails_the_run_and_notifies(tmp_path, home):
    (tmp_path / "own_alerts.py").write_text(NOTIFIER)
    with Site().serving() as site, mailbox() as (connection, messages):
        site.overrides["*"] = answer(status=403, cf_mitigated="challenge")
        (tmp_path / "own.toml").write_text(f"[paper]\nlike = 'egemen'\nhome = '{site.url}'")
        settings = {
            "KESTE_SOURCES": str(tmp_path / "own.toml"),
            "KESTE_NOTIFIER": "own_alerts:notifier",
            "PYTHONPATH": str(tmp_path),
            "KESTE_ALERT_EMAIL": "desk@example.org",
            "AIRFLOW_CONN_SMTP_DEFAULT": connection,
        }
        run = run_keste("run", "keste_crawl", "--conf", '{"sources": ["paper"]}', env=os.environ | settings)
    assert run.returncode == 1
    assert "verdict failed: paper: " in run.stderr
    assert "verdict failed: paper: " in next(home.rglob("task_id=verdict/attempt=1.log")).read_text()
    assert "Ask the site's owner" in (tmp_path / "alert").read_text()
    (mail,) = messages
    assert (mail["To"], mail["Subject"].split(" at ")[0]) == ("desk@example.org", "Keste: keste_crawl failed")
    assert "Ask the site&#39;s owner" in mail.get_body().get_content()
