"""A real PostgreSQL and a real SeaweedFS, on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing

import boto3
import psycopg2
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.programs import find_program, free_ports, wait_for

BUCKET = "keste"
PASSWORD = secrets.token_hex(8)
S3_KEYS = {"AWS_ACCESS_KEY_ID": "keste", "AWS_SECRET_ACCESS_KEY": PASSWORD, "AWS_DEFAULT_REGION": "us-east-1"}


@pytest.fixture(scope="session")
def postgres():
    """The server's URL, with no database in it."""
    initdb, (port,) = find_program("initdb"), free_ports(1)
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with open(f"{folder}/password", "w") as file:  # noqa: PTH123
            file.write(PASSWORD)
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            shutil.chown(folder, options.setdefault("user", "nobody"))
        set_up = ["--username=keste", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        subprocess.run([initdb, "--no-sync", *set_up, "data"], check=True, **options)
        command = [
            initdb.resolve().with_name("postgres"),
            "-D",
            "data",
            "-F",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
        ]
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
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = (
        "-s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0 -volume.max=0"
        " -master.volumeSizeLimitMB=64 -volume.preStopSeconds=0 -master.raftHashicorp"
    )
    command = [weed, "server", f"-dir={folder}", *flags.split(), *(f"-{name}={port}" for name, port in ports.items())]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=os.environ | S3_KEYS, stderr=log, cwd=folder) as server,
    ):
        try:
            endpoint = f"http://127.0.0.1:{ports['s3.port']}"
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
