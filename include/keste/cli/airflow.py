"""Commands that start the embedded Airflow."""

import argparse
import json
import signal
import time

from keste.cli.common import Commands, add_command, count
from keste.settings import Settings


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "run", run)
    parser.add_argument("dag_id", metavar="DAG_ID")
    parser.add_argument("--conf", type=_json_object, default={}, metavar="JSON", help="the fields of the DAG's form")

    parser = add_command(commands, "up", up)
    parser.add_argument("--port", type=count, default=8080, help="default: 8080")


def run(options: argparse.Namespace) -> int:
    """run a DAG once, to its end"""
    from keste.launch.once import run_dag

    return run_dag(Settings.from_environment(), options.dag_id, options.conf)


def up(options: argparse.Namespace) -> int:
    """start Airflow with Keste's DAGs and pages, on loopback"""
    from keste.launch.environment import USER
    from keste.launch.services import running_airflow

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    print("Starting Airflow...", flush=True)
    try:
        with running_airflow(Settings.from_environment(), options.port) as services:
            print(f"Open {services.url} and log in as {USER} with the password {services.password}")
            print("Ctrl-C stops it.", flush=True)
            while True:
                services.check()
                time.sleep(1)
    except KeyboardInterrupt:
        return 0


def _json_object(text: str) -> dict[str, object]:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('not a JSON object such as {"field": 1}')
    return value
