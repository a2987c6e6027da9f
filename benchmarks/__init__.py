"""Measurements that take too long for the tests. Run one from the root: `python -m benchmarks.NAME`."""

import json
import subprocess
import sys
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"


def shared_file(name: str) -> Path:
    if not (path := SHARED / "data" / name).exists():
        print(f"Skipped: {path} is not there. It holds publishers' text, so it is not part of this repository.")
        sys.exit(0)
    return path


def shared_records(name: str) -> list[dict]:
    with shared_file(name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def run_keste(*arguments, **options):
    done = subprocess.run([sys.executable, "-m", "keste", *map(str, arguments)], text=True, **options)
    if done.returncode not in (0, 3):
        sys.exit(f"keste {arguments[0]} failed")
    return done.stdout
