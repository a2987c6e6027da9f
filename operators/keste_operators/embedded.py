"""The Airflow side of `keste run` and `keste up`, which start this module as a process.

With no arguments it sets up Airflow's database. With `CONSOLE_FD DAG_ID CONF_JSON` it goes on to run the DAG.
"""

import fcntl
import json
import logging
import os
import sys
import time
from pathlib import Path
from typing import Any

from airflow.configuration import conf
from airflow.sdk import DAG, Param

from keste_operators.base import GPU
from keste_operators.people import UNATTENDED
from keste_operators.task_logs import TaskLogReader, TaskLogWriter

log = logging.getLogger("keste")


def main(arguments: list[str]) -> int:
    if arguments:
        console = logging.StreamHandler(os.fdopen(int(arguments[0]), "w"))
        log.handlers += [console, TaskLogWriter()]
        log.setLevel(logging.INFO)
    _set_up_database()
    if not arguments:
        return 0
    try:
        dag, form = _find(arguments[1]), json.loads(arguments[2])
        _check_form(dag, form)
    except ValueError as error:
        log.error("keste: %s", error)
        return 1
    if _is_scheduled(dag):
        return int(_under_scheduler(dag, form) != "success")
    if waits := [name for name in ("approval", "audit") if form.get(name)]:
        log.error(
            "keste: the %s is answered in the Airflow UI. Start it with `keste up`, and run this again.", waits[0]
        )
        return 1
    os.environ[UNATTENDED] = "true"
    return int(dag.test(run_conf=form).state != "success")


def _set_up_database() -> None:
    from airflow import __version__
    from airflow.utils.db import upgradedb

    home = Path(os.environ["AIRFLOW_HOME"])
    with (home / "migrated").open("a+") as migrated:
        fcntl.flock(migrated, fcntl.LOCK_EX)
        migrated.seek(0)
        if migrated.read() != __version__ or not (home / "airflow.db").exists():
            log.info("Setting up Airflow in %s.", home)
            upgradedb()
            migrated.truncate(0)
            migrated.write(__version__)
        add_pool()


def add_pool() -> None:
    from airflow.models.pool import Pool

    if not Pool.get_pool(GPU["pool"]):
        Pool.create_or_update_pool(GPU["pool"], 1, "One training at a time", include_deferred=False)


def _find(dag_id: str) -> DAG:
    from airflow.dag_processing.dagbag import DagBag

    bag = DagBag(conf.get("core", "dags_folder"))
    dags: dict[str, DAG] = bag.dags
    for file, traceback in bag.import_errors.items():
        log.error("keste: %s cannot be loaded: %s", Path(file).name, traceback.strip().splitlines()[-1])
    if dag_id not in dags:
        raise ValueError(f"there is no DAG {dag_id!r}; choose from: {', '.join(sorted(dags))}")
    return dags[dag_id]


def _check_form(dag: DAG, form: dict[str, Any]) -> None:
    for name, value in form.items():
        if name not in dag.params:
            raise ValueError(f"{dag.dag_id} has no field {name!r}; it has: {', '.join(dag.params)}")
        try:
            Param(value, **dag.params.get_param(name).schema).resolve()
        except ValueError as error:
            raise ValueError(f"{name}: {str(error).splitlines()[0]}") from None


def _scheduler_is_alive() -> bool:
    from airflow.jobs.job import most_recent_job

    job = most_recent_job("SchedulerJob")
    return bool(job and job.is_alive())


def _is_scheduled(dag: DAG) -> bool:
    """A scheduler takes over every run of a DAG that is not paused, so the run must then be left to it."""
    from airflow.models.dag import DagModel

    model = DagModel.get_dagmodel(dag.dag_id)
    return _scheduler_is_alive() and not (model.is_paused if model else dag.is_paused_upon_creation)


def _under_scheduler(dag: DAG, form: dict[str, Any]) -> str:
    from airflow.api.common.trigger_dag import trigger_dag
    from airflow.exceptions import DagNotFound
    from airflow.models.dagrun import DagRun
    from airflow.utils.types import DagRunTriggeredByType

    log.info("Airflow is up, so its scheduler runs %s.", dag.dag_id)
    run = None
    while not run and _scheduler_is_alive():
        try:
            run = trigger_dag(dag.dag_id, triggered_by=DagRunTriggeredByType.CLI, conf=form)
        except DagNotFound:  # Airflow has only just started, and is still reading its DAGs.
            time.sleep(1)
    logs = TaskLogReader()
    while run and _scheduler_is_alive():
        state = DagRun.find(dag_id=dag.dag_id, run_id=run.run_id)[0].state
        for message in logs.new_messages(dag.dag_id, run.run_id):
            log.info("%s", message)
        if state in ("success", "failed"):
            return str(state)
        time.sleep(0.5)
    log.error("Airflow stopped before the run ended.")
    return "failed"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
