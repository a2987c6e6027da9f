"""Keste's messages in the embedded Airflow's task logs, which are JSON Lines under its default file names."""

import json
import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from airflow.sdk import conf, get_current_context


def _run_folder(dag_id: str, run_id: str) -> Path:
    return Path(conf.get("logging", "base_log_folder"), f"dag_id={dag_id}", f"run_id={run_id}")


class TaskLogWriter(logging.Handler):
    """`DAG.test` writes no task logs. This puts Keste's messages where the UI looks for them."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            task = get_current_context()["ti"]
        except RuntimeError:
            return
        folder = _run_folder(task.dag_id, task.run_id) / f"task_id={task.task_id}"
        if task.map_index is not None and task.map_index >= 0:
            folder /= f"map_index={task.map_index}"
        folder.mkdir(parents=True, exist_ok=True)
        line = {
            "timestamp": datetime.now(UTC).isoformat(),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
        }
        with (folder / f"attempt={task.try_number}.log").open("a") as file:
            file.write(json.dumps(line) + "\n")


class TaskLogReader:
    """Follows a run that the scheduler has."""

    def __init__(self) -> None:
        self._read: dict[Path, int] = {}

    def new_messages(self, dag_id: str, run_id: str) -> Iterator[str]:
        for path in sorted(_run_folder(dag_id, run_id).rglob("*.log"), key=lambda path: path.stat().st_mtime):
            with path.open("rb") as file:
                file.seek(self._read.get(path, 0))
                lines = [line for line in file if line.endswith(b"\n")]
            self._read[path] = self._read.get(path, 0) + sum(map(len, lines))
            yield from (json.loads(line)["event"] for line in lines if b'"logger":"keste' in line)
