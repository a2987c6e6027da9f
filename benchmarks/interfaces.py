"""Extraction through each interface: `python -m benchmarks.interfaces [one] [long] [half] [thousand]`."""

import json
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from fastapi import FastAPI
from fastapi.testclient import TestClient

import keste
from benchmarks import run_keste, shared_records
from keste.store.overview import latest_with_facts
from keste.store.store import open_store
from keste_ui import storage
from keste_ui.pages import facts

REAL = [
    {"text": each["text"]}
    for name in ("unlabelled", "facts-train", "facts-dev")
    for each in shared_records(f"news/{name}.jsonl")
]
JOINED = "\n".join(each["text"] for each in REAL)
INPUTS = {
    "one": REAL[-len(shared_records("news/facts-dev.jsonl")) :][:1],
    "half": [{"text": JOINED[:100_000]}],
    "long": [{"text": JOINED[:200_000]}],
    "thousand": REAL[:1000],
}


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return f"{time.perf_counter() - start:.2f} s"


def page_time():
    (application := FastAPI()).include_router(facts.router)
    with open_store() as store, store.database.reading() as connection:
        application.dependency_overrides[storage.opened_store] = lambda: store
        client, (key,) = TestClient(application), latest_with_facts(connection, None, 1)
        client.get("/facts")
        return seconds(lambda: client.get(f"/articles/{key}").raise_for_status())


keste.extract(INPUTS["one"][0]["text"])
for name in sys.argv[1:] or INPUTS:
    with tempfile.TemporaryDirectory() as home:
        os.environ["KESTE_HOME"], path = home, Path(home, "articles.jsonl")
        path.write_text("".join(json.dumps(each) + "\n" for each in INPUTS[name]))
        times = {
            "keste extract": seconds(run_keste, "extract", path, "-o", f"{home}/out.jsonl", capture_output=True),
            "Python, warm": seconds(keste.extract_many, [each["text"] for each in INPUTS[name]]),
            "keste ingest": seconds(run_keste, "ingest", path, capture_output=True),
            "the DAG": seconds(run_keste, "run", "keste_tabulate", capture_output=True),
            "its page": page_time(),
        }
        print(
            name, times, f"peak so far {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB", flush=True
        )
