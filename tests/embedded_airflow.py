"""`keste up`, started once as a user would start it."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.programs import free_ports, wait_for


def run_keste(*arguments, **options):
    command = [sys.executable, "-m", "keste", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=400, **options)


@dataclass
class Airflow:
    url: str
    password: str
    home: Path
    process: subprocess.Popen

    def keste(self, *arguments):
        return run_keste(*arguments, env=os.environ | {"KESTE_HOME": str(self.home)})

    def log_in(self, page, path):
        expect.set_options(timeout=30_000)
        page.goto(self.url + path)
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", self.password)
        page.click("[type=submit]")

    def client(self, user="admin"):
        login = {"username": user, "password": json.loads((self.home / "airflow/passwords.json").read_text())[user]}
        token = httpx.post(f"{self.url}/auth/token", json=login, timeout=60).json()["access_token"]
        return httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {token}"}, timeout=60)

    def runs(self, dag_id):
        with self.client() as client:
            return client.get(f"/api/v2/dags/{dag_id}/dagRuns").json()["dag_runs"]


@pytest.fixture(scope="session")
def airflow(tmp_path_factory):
    home, (port,) = tmp_path_factory.mktemp("airflow-home"), free_ports(1)
    command = [sys.executable, "-m", "keste", "up", "--port", str(port)]
    users = {"AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,editor:user,viewer:viewer"}
    environment = os.environ | {"KESTE_HOME": str(home)} | users
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            opened = next(filter(None, (re.match(r"Open (\S+) .* (\S+)$", line) for line in process.stdout)))
            running = Airflow(opened[1], opened[2], home, process)
            with running.client() as client:
                wait_for(lambda: client.get("/api/v2/monitor/health").json()["scheduler"]["status"] == "healthy")
                wait_for(lambda: client.get("/api/v2/dags/keste_tabulate").is_success)
            yield running
        finally:
            process.terminate()
