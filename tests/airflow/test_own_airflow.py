"""Keste inside somebody's own Airflow: the wheel, one link to the DAGs, and two Connections."""

import json
import os
import subprocess
import sys
import zipfile

from tests.builders import ROAD
from tests.embedded_airflow import run_keste
from tests.programs import build_wheel
from tests.servers import PASSWORD

RUN = """
import keste
from airflow.dag_processing.dagbag import DagBag
from airflow.plugins_manager import get_plugin_info
from airflow.utils.db import upgradedb
upgradedb()
state = DagBag().dags["keste_tabulate"].test().state
print("found:", keste.__file__, "keste" in [plugin["name"] for plugin in get_plugin_info()], state)
"""


def test_the_wheel_with_the_store_in_connections(production_settings, seaweedfs, tmp_path):
    assert run_keste("ingest", input=ROAD).returncode == 0
    zipfile.ZipFile(build_wheel(tmp_path)).extractall(site := tmp_path / "site")
    (tmp_path / "airflow/dags").mkdir(parents=True)
    (tmp_path / "airflow/dags/keste").symlink_to(site / "keste_dags")
    extra = {"url": production_settings["KESTE_OBJECT_STORE_URL"], "endpoint_url": seaweedfs}
    objects = {"conn_type": "aws", "login": "keste", "password": PASSWORD, "extra": extra}
    environment = {
        name: os.environ[name] for name in os.environ.keys() - {*production_settings, "AWS_SECRET_ACCESS_KEY"}
    }
    environment |= {
        "PYTHONPATH": str(site),
        "AIRFLOW_HOME": str(tmp_path / "airflow"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW_CONN_KESTE_DATABASE": production_settings["KESTE_DATABASE_URL"],
        "AIRFLOW_CONN_KESTE_OBJECT_STORE": json.dumps(objects),
    }

    run = subprocess.run([sys.executable, "-c", RUN], env=environment, cwd=tmp_path, capture_output=True, text=True)

    assert f"found: {site}/keste/__init__.py True success" in run.stdout, run.stdout + run.stderr
    assert "2,5 млрд теңге" in run_keste("show").stdout
    assert PASSWORD not in run.stdout + run.stderr
