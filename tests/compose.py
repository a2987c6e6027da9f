"""docker-compose.yaml as local processes, with the commands and the environment that the file gives them.

Only addresses and paths are changed: each server gets a port on loopback, and each process a folder of its own.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import httpx
import psutil
import psycopg2

from keste.launch.secrets import write_secrets
from keste.settings import Settings
from keste.store.store import open_store
from tests.programs import ROOT, find_program, free_ports, wait_for
from tests.servers import make_cluster, seaweedfs_ports

ADDRESSES = ("postgres:5432", "redis:6379", "seaweedfs:8333", "api-server:8080")
ENDED = ("success", "failed")
# Airflow otherwise takes five minutes to miss a killed worker.
IMPATIENT = {
    "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "20",
    "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT_DETECTION_INTERVAL": "1",
}


def read_compose(env_file, **variables):
    command = [find_program("docker-compose"), "--env-file", env_file, "--profile", "*", "config", "--format", "json"]
    done = subprocess.run(command, cwd=ROOT, env={"PATH": os.defpath} | variables, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return json.loads(done.stdout)


class Deployment:
    """`workers` maps each one's name to its service. `changes` are further variables for all of Keste's services."""

    def __init__(self, folder, workers, variables, changes):
        self.folder, self.workers, self._changes, self._processes = folder, workers, changes, {}
        write_secrets(folder / ".env")
        self.secrets = dict(line.split("=", 1) for line in (folder / ".env").read_text().splitlines())
        self.passwords = dict(pair.split(":") for pair in self.secrets.pop("KESTE_PASSWORDS").split(","))
        self._services = read_compose(folder / ".env", **variables)["services"]
        self._ports = dict(zip(ADDRESSES, free_ports(len(ADDRESSES)), strict=True))
        self._seaweedfs_ports = seaweedfs_ports(self._ports["seaweedfs:8333"])
        self.url = f"http://127.0.0.1:{self._ports['api-server:8080']}"

    def start(self, name):
        service = self._services[self.workers.get(name, name)]
        (home := self.folder / name).mkdir(exist_ok=True)
        command, options = [self._local(name, word) for word in service["command"]], {}
        if name == "postgres":
            options = make_cluster(home, self.secrets["POSTGRES_PASSWORD"])
            command += ["-D", "data", "-h", "127.0.0.1", "-p", str(self._ports["postgres:5432"]), "-k", ""]
        elif name == "redis":
            command += ["--bind", "127.0.0.1", "--port", str(self._ports["redis:6379"])]
        elif name == "seaweedfs":
            command += [f"-dir={home}", "-s3.ip.bind=127.0.0.1", "-master.volumeSizeLimitMB=64"]
            command += self._seaweedfs_ports
        elif name == "api-server":
            command += ["--host", "127.0.0.1", "--port", str(self._ports["api-server:8080"])]
        elif name in self.workers:
            command += ["--celery-hostname", name]
        is_ours = service["image"].startswith("keste")
        program = Path(sys.executable).with_name(command[0]) if is_ours else find_program(command[0])
        with (self.folder / f"{name}.log").open("a") as log:
            options |= {"cwd": home, "stdout": log, "stderr": log}
            self._processes[name] = psutil.Popen([program, *command[1:]], env=self.environment(name), **options)
        return self._processes[name]

    def kill(self, name):
        """As a lost machine would, with every process on it."""
        process = self._processes.pop(name)
        with suppress(psutil.NoSuchProcess):
            process.suspend()
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()

    def restart_ended(self):
        """As Docker would. Airflow's scheduler ends when it loses its database."""
        for name, process in list(self._processes.items()):
            if process.poll() is not None and self._services[self.workers.get(name, name)]["restart"] != "no":
                self.start(name)

    def process(self, name):
        return self._processes[name]

    def environment(self, name):
        given = self._services[self.workers.get(name, name)].get("environment", {})
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("KESTE_", "AIRFLOW"))}
        local = {key: self._local(name, value) for key, value in given.items() if key != "HF_HOME"}
        return inherited | local | self._changes

    def _local(self, name, text):
        for address, port in self._ports.items():
            text = text.replace(address, f"127.0.0.1:{port}")
        text = text.replace("/opt/keste/dags", str(files("keste_dags"))).replace("/opt/keste/auth", str(self.folder))
        return text.replace("/opt/keste", str(self.folder / name))

    def keste(self, *arguments):
        """What `docker compose run keste` does."""
        command = [sys.executable, "-m", "keste", *map(str, arguments)]
        (home := self.folder / "keste").mkdir(exist_ok=True)
        return subprocess.run(command, env=self.environment("keste"), cwd=home, capture_output=True, text=True)

    def store(self):
        given = self.environment("keste")
        keys = {name.lower(): given[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
        settings = Settings(self.folder, given["KESTE_DATABASE_URL"], given["KESTE_OBJECT_STORE_URL"])
        return open_store(settings, endpoint_url=given["AWS_ENDPOINT_URL"], region_name="us-east-1", **keys)

    def sql(self, statement, database="airflow"):
        address = self.environment("keste")["KESTE_DATABASE_URL"].removesuffix("keste") + database
        with closing(psycopg2.connect(address)) as connection:
            connection.autocommit = True
            (cursor := connection.cursor()).execute(statement)
            return cursor.fetchall() if cursor.description else True

    def client(self, user="admin"):
        login = {"username": user, "password": self.passwords[user]}
        token = httpx.post(f"{self.url}/auth/token", json=login, timeout=60).json()["access_token"]
        return httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {token}"}, timeout=60)

    def trigger(self, dag_id, user="editor", **form):
        with self.client(user) as client:
            return client.post(f"/api/v2/dags/{dag_id}/dagRuns", json={"logical_date": None, "conf": form})

    def running(self):
        """The DAG, the name and the process of each task that is running."""
        return self.sql("SELECT dag_id, task_id, pid FROM task_instance WHERE state = 'running'")

    def owner_of(self, pid):
        """The worker that a process belongs to."""
        parents = {parent.pid for parent in psutil.Process(pid).parents()}
        return next(name for name in self.workers if self._processes[name].pid in parents)

    def workers_of(self, dag_id, task_id):
        """Each worker writes the logs of its own tasks."""
        logs = self.folder.glob(f"*/logs/dag_id={dag_id}/*/task_id={task_id}/**/*.log")
        return [log.relative_to(self.folder).parts[0] for log in sorted(logs, key=lambda log: log.stat().st_mtime)]

    def states(self):
        return [state for (state,) in self.sql("SELECT state FROM dag_run ORDER BY id")]

    def leaks(self):
        """The secrets that stand in any log, XCom or rendered field, or in the clear in a Connection."""
        tables = ("xcom", "rendered_task_instance_fields", "connection", "log", "celery_taskmeta")
        rows = "".join(str(self.sql(f"SELECT * FROM {table}")) for table in tables)
        text = rows + "".join(log.read_text(errors="replace") for log in self.folder.glob("*.log"))
        text += "".join(log.read_text() for log in self.folder.glob("*/logs/**/*.log"))
        return [name for name, secret in (self.secrets | self.passwords).items() if secret in text]

    def up(self):
        for name in ("postgres", "redis", "seaweedfs"):
            self.start(name)
        wait_for(lambda: self.sql("CREATE DATABASE airflow", "postgres"), psycopg2.OperationalError)
        health = self._services["seaweedfs"]["healthcheck"]["test"][-1].replace("127.0.0.1", "seaweedfs")
        wait_for(lambda: httpx.get(self._local("seaweedfs", health)).is_success, httpx.HTTPError)
        assert self.start("set-up").wait() == 0, (self.folder / "set-up.log").read_text()
        for name in ("dag-processor", "api-server", "scheduler", *self.workers):
            self.start(name)
        wait_for(lambda: httpx.get(f"{self.url}/api/v2/version"), httpx.HTTPError, 300)
        wait_for(lambda: self.sql("SELECT 1 FROM dag WHERE dag_id = 'keste_tabulate'"), (), 300)
        wait_for(lambda: all(" ready." in (self.folder / f"{name}.log").read_text() for name in self.workers), (), 300)

    def down(self):
        for name in list(self._processes):
            self.kill(name)


@contextmanager
def deployed(workers, variables=None, changes=None):
    folder = Path(tempfile.mkdtemp(prefix="keste-"))
    folder.chmod(0o711)  # PostgreSQL may run as another user.
    deployment = Deployment(folder, workers, variables or {}, changes or {})
    try:
        deployment.up()
        yield deployment
    finally:
        deployment.down()
    shutil.rmtree(folder)  # After a failure it stays, for its logs.
