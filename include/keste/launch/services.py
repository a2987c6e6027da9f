"""Airflow's API server, scheduler and DAG processor, on loopback.

`airflow standalone` would open two ports on all interfaces, and leave its children running when it is stopped.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from keste.errors import KesteError
from keste.launch.environment import HOST, USER, airflow_environment, airflow_home, secret
from keste.settings import Settings

_SERVICES = (("api-server",), ("scheduler", "--skip-serve-logs"), ("dag-processor",))
_START_SECONDS = 180
_STOP_SECONDS = 15


@dataclass(frozen=True)
class Services:
    url: str
    password: str
    logs: Path
    processes: dict[str, subprocess.Popen[bytes]]

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise KesteError(f"Airflow's {name} has stopped: see {self.logs / name}.log")


@contextmanager
def running_airflow(settings: Settings, port: int) -> Iterator[Services]:
    """Gives the services once the UI answers, and stops them and all their children afterwards."""
    if _answers(port):
        raise KesteError(f"port {port} is in use: choose another with --port")
    home, environment = airflow_home(settings), airflow_environment(settings, port)
    logs = home / "logs"
    with (logs / "set-up.log").open("w") as log:
        if subprocess.call([sys.executable, "-m", "keste_operators.embedded"], env=environment, stdout=log, stderr=log):
            raise KesteError(f"Airflow's database could not be set up: see {log.name}")
    password = _password(home / "passwords.json", secret(settings, "password"))
    with ExitStack() as stack:
        processes = {command[0]: stack.enter_context(_service(command, environment, logs)) for command in _SERVICES}
        services = Services(f"http://{HOST}:{port}", password, logs, processes)
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(port):
            services.check()
            if time.monotonic() > deadline:
                raise KesteError(f"Airflow did not answer in {_START_SECONDS} seconds: see {logs}")
            time.sleep(0.2)
        yield services


@contextmanager
def _service(command: tuple[str, ...], environment: dict[str, str], logs: Path) -> Iterator[subprocess.Popen[bytes]]:
    with (logs / f"{command[0]}.log").open("w") as log:
        arguments = [sys.executable, "-m", "airflow", *command]
        process = subprocess.Popen(arguments, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _password(path: Path, first: str) -> str:
    """Set here, since Airflow would write one of its own making into its log."""
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(json.dumps({USER: first}))
    return str(json.loads(path.read_text())[USER])


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
