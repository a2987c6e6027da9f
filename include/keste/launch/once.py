"""Run one DAG to its end."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping

from keste.launch.environment import airflow_environment, airflow_home
from keste.settings import Settings


def run_dag(settings: Settings, dag_id: str, conf: Mapping[str, object]) -> int:
    """Keste's own messages go to standard error, and Airflow's to a file. Returns the exit status."""
    log = airflow_home(settings) / "logs" / "run.log"
    console = os.dup(2)
    command = [sys.executable, "-m", "keste_operators.embedded", str(console), dag_id, json.dumps(conf)]
    try:
        with log.open("w") as output:
            environment = airflow_environment(settings)
            status = subprocess.call(command, env=environment, stdout=output, stderr=output, pass_fds=[console])
    finally:
        os.close(console)
    if status:
        print(f"keste: {dag_id} failed. Airflow's own logs are in {log.parent}", file=sys.stderr)
    return int(bool(status))
