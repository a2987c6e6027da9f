"""Find and start the programs that tests need."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def find_program(*names):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join(map(str, [*debian, os.environ["PATH"], ROOT / ".tools/bin"]))
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return Path(found)
    missing = pytest.fail.Exception if os.environ.get("CI") else pytest.skip.Exception
    raise missing(f"{names[0]} is not installed")


def build_wheel(folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def wait_for(attempt, errors=(), seconds=120):
    """The first true result of `attempt`, which may raise `errors` until then."""
    deadline, last = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if last := attempt():
                return last
        except errors as error:
            last = error
        time.sleep(0.2)
    raise TimeoutError(f"gave up after {seconds} seconds: {last!r}")
