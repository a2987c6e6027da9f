"""A real PostgreSQL and a real SeaweedFS, on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import boto3
import psycopg2
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.programs import find_program, free_ports, wait_for

BUCKET = "keste"
PASSWORD = secrets.token_hex(8)
S3_KEYS = {"AWS_ACCESS_KEY_ID": "keste", "AWS_SECRET_ACCESS_KEY": PASSWORD, "AWS_DEFAULT_REGION": "us-east-1"}


def make_cluster(folder, password):
    """Makes PostgreSQL's `data` in the folder, once. Returns the options for starting it there."""
    options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if os.geteuid() == 0:  # PostgreSQL will not run as root.
        shutil.chown(folder, options.setdefault("user", "nobody"))
    if not (folder / "data").exists():
        (folder / "password").write_text(password)
        set_up = ["--username=keste", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        subprocess.run([find_program("initdb"), "--no-sync", *set_up, "data"], check=True, **options)
    return options


def seaweedfs_ports(s3_port):
    others = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")][1:]
    return [f"-s3.port={s3_port}", *(f"-{name}={port}" for name, port in zip(others, free_ports(7), strict=True))]


@pytest.fixture(scope="session")
def postgres():
    """The server's URL, with no database in it."""
    (port,) = free_ports(1)
    with tempfile.TemporaryDirectory() as folder:
        options = make_cluster(Path(folder), PASSWORD)
        command = [find_program("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with subprocess.Popen(command, **options) as server:
            try:
                url = f"postgresql://keste:{PASSWORD}@127.0.0.1:{port}"
                wait_for(lambda: psycopg2.connect(f"{url}/postgres"), psycopg2.OperationalError).close()
                yield url
            finally:
                server.send_signal(signal.SIGINT)


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    """The S3 endpoint, which has one bucket."""
    weed, folder = find_program("weed"), tmp_path_factory.mktemp("seaweedfs")
    (port,) = free_ports(1)
    flags = (
        "-s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0 -volume.max=0"
        " -master.volumeSizeLimitMB=64 -volume.preStopSeconds=0 -master.raftHashicorp"
    )
    command = [weed, "server", f"-dir={folder}", *flags.split(), *seaweedfs_ports(port)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=os.environ | S3_KEYS, stderr=log, cwd=folder) as server,
    ):
        try:
            endpoint = f"http://127.0.0.1:{port}"
            keys = {"aws_access_key_id": "keste", "aws_secret_access_key": PASSWORD}
            client = boto3.client("s3", endpoint_url=endpoint, config=Config(retries={"max_attempts": 0}), **keys)
            wait_for(lambda: client.create_bucket(Bucket=BUCKET), (BotoCoreError, ClientError))
            wait_for(
                lambda: client.put_object(Bucket=BUCKET, Key="ready", Body=b"x" * 9999), (BotoCoreError, ClientError)
            )
            yield endpoint
        finally:
            server.kill()


@pytest.fixture
def production_settings(postgres, seaweedfs, monkeypatch):
    """Points Keste at an empty database and an empty part of the bucket."""
    name = f"test_{secrets.token_hex(4)}"
    with closing(psycopg2.connect(f"{postgres}/postgres")) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
    urls = {"KESTE_DATABASE_URL": f"{postgres}/{name}", "KESTE_OBJECT_STORE_URL": f"s3://{BUCKET}/{name}"}
    for variable, value in (urls | S3_KEYS | {"AWS_ENDPOINT_URL": seaweedfs}).items():
        monkeypatch.setenv(variable, value)
    return urls
