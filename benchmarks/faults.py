"""Disturb the production topology, and compare what it stores with an undisturbed night. Name scenarios to run some."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import psycopg2

from keste.store.references import CLEARED_FOLDERS
from keste.store.schema import metadata
from tests.compose import ENDED, IMPATIENT, deployed
from tests.contents import contents
from tests.programs import wait_for

WORKERS = {"one": "worker", "two": "worker", "trainer": "gpu-worker"}
STAGES = ("discover", "fetch", "parse", "quality_gate", "preprocess", "extract", "publish")
SOURCES = "[demo]\ndelay_seconds = {}\n"
AWAY = 20  # seconds


def night(deployment, disturb=lambda deployment, dag_id, task, pid: None, delay=0.1):
    """Crawl the demo into an empty store, which has it tabulated. `disturb` is called once in each task."""
    (deployment.folder / "sources.toml").write_text(SOURCES.format(delay))
    deployment.sql(f"TRUNCATE {', '.join(metadata.tables)}", "keste")
    with deployment.store() as store:
        for key in [key for folder in (*CLEARED_FOLDERS, "corpus") for key in store.objects.keys_in(folder)]:
            store.objects.delete(key)
    earlier, seen = len(deployment.states()), set()
    deployment.trigger("keste_crawl", sources=["demo"]).raise_for_status()

    def has_ended():
        deployment.restart_ended()
        for dag_id, task, pid in deployment.running():
            if (dag_id, task) not in seen:
                seen.add((dag_id, task))
                disturb(deployment, dag_id, task, pid)
        states = deployment.states()[earlier:]
        return "failed" in states or (len(states) > 1 and all(state in ENDED for state in states))

    wait_for(has_ended, psycopg2.OperationalError, seconds=3600)
    with deployment.store() as store:
        return deployment.states()[earlier:], contents(store)


def kill_each_stage(deployment, dag_id, task, pid):
    if task in STAGES:
        time.sleep(6 if task == "extract" else 0.5)
        with suppress(psutil.NoSuchProcess):
            deployment.kill(worker := deployment.owner_of(pid))
            deployment.start(worker)
            print(f"  killed {worker} in {dag_id}.{task}")


def take_away(server):
    def disturb(deployment, dag_id, task, pid):
        if task in ("fetch", "extract"):
            time.sleep(3)
            deployment.kill(server)
            time.sleep(AWAY)
            deployment.start(server)

    return disturb


def fill_the_disk(deployment, dag_id, task, pid):
    """With a limit of nothing on the size of its files, every write of SeaweedFS fails, as on a full disk."""
    if task in ("fetch", "extract"):
        deployment.process("seaweedfs").rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        failed = f"SELECT 1 FROM task_instance WHERE task_id = '{task}' AND state = 'up_for_retry'"
        wait_for(lambda: deployment.sql(failed), seconds=600)
        deployment.kill("seaweedfs")
        deployment.start("seaweedfs")


def run_another(deployment, dag_id, task, pid):
    """Airflow runs one run of a DAG at a time, so the second is an embedded Airflow's, on the same store."""
    if task == "discover":
        arguments = "run", "keste_crawl", "--conf", '{"sources": ["demo"]}'
        others.append(pool.submit(deployment.keste, *arguments))
    elif task == "preprocess":
        others.append(pool.submit(deployment.keste, "run", "keste_tabulate"))
    elif task == "publish":
        print(*(f"  another run: {other.result().stderr.splitlines()[-3:]}" for other in others), sep="\n")


def spread_and_train(deployment):
    deployment.sql("UPDATE articles SET recipe = 'an earlier one'", "keste")
    before = len(deployment.workers_of("keste_tabulate", "extract"))
    for dag_id, form in (("keste_tabulate", {"shard_size": 10}), ("keste_train", {"preset": "smoke"})):
        deployment.trigger(dag_id, **form).raise_for_status()
        wait_for(lambda: all(state in ENDED for state in deployment.states()), seconds=1800)
    print("shards ran on", deployment.workers_of("keste_tabulate", "extract")[before:])
    print("training ran on", deployment.workers_of("keste_train", "train"), deployment.states()[-1])


SCENARIOS = {
    "workers": {"disturb": kill_each_stage},
    "postgres": {"disturb": take_away("postgres")},
    "s3": {"disturb": take_away("seaweedfs")},
    "disk": {"disturb": fill_the_disk},
    "twice": {"disturb": run_another},
    "long": {"delay": 16},  # Fetching 40 pages then takes 11 minutes.
}
pool, others = ThreadPoolExecutor(), []
variables = {"KESTE_WORKERS": "2", "KESTE_WORKER_QUEUES": "default", "KESTE_SOURCES": "../sources.toml"}
with deployed(WORKERS, variables, IMPATIENT) as deployment:
    wait_for(lambda: deployment.sql("UPDATE dag SET is_paused = false WHERE dag_id = 'keste_crawl' RETURNING 1"))
    states, undisturbed = night(deployment)
    print("undisturbed:", states, {name: len(rows) for name, rows in undisturbed.items()})
    for name in sys.argv[1:] or [*SCENARIOS, "queues"]:
        if name == "queues":
            spread_and_train(deployment)
            continue
        start, before = time.monotonic(), deployment.sql("SELECT count(*) FROM task_instance_history")[0][0]
        states, stored = night(deployment, **SCENARIOS[name])
        retries = deployment.sql("SELECT count(*) FROM task_instance_history")[0][0] - before
        outcome = "the same" if stored == undisturbed else "DIFFERENT"
        print(f"{name}: {states} in {time.monotonic() - start:.0f} s, with {retries} retries; the store is {outcome}")
    (longest,) = deployment.sql("SELECT max(duration) FROM task_instance WHERE state = 'success'")[0]
    print(f"the longest task took {longest:.0f} s; secrets in logs and XComs: {deployment.leaks()}")
