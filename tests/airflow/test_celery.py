"""The production topology. `benchmarks.faults` does much more to it."""

import psutil
import pytest

from keste.types.article import Article
from keste.workflows.ingest import ingest
from tests.builders import PUBLISHED, ROAD
from tests.compose import ENDED, IMPATIENT, deployed
from tests.contents import contents
from tests.programs import wait_for

ARTICLES = [Article(ROAD.replace("2,5", str(number)), str(number), published=PUBLISHED) for number in (3, 4)]


@pytest.fixture(scope="module")
def deployment():
    with deployed({"one": "worker", "two": "worker"}, {"KESTE_WORKERS": "2"}, IMPATIENT) as running:
        yield running


def test_shards_spread_over_the_workers_and_outlive_one_of_them(deployment):
    with deployment.store() as store:
        ingest(store, ARTICLES)
    assert deployment.trigger("keste_tabulate", "viewer").status_code == 403
    assert deployment.trigger("keste_tabulate", shard_size=1).status_code == 200

    def extracting():
        return {deployment.owner_of(pid) for _, task, pid in deployment.running() if task == "extract"}

    wait_for(lambda: extracting() == {"one", "two"}, psutil.NoSuchProcess)
    deployment.kill("one")
    deployment.kill("seaweedfs")
    deployment.start("seaweedfs")

    wait_for(lambda: deployment.states()[0] in ENDED, seconds=300)
    assert deployment.states() == ["success"]
    with deployment.store() as store:
        assert sorted(fact["number"] for fact in contents(store)["facts"]) == [3e9, 4e9]
    with deployment.client("viewer") as viewer:
        assert "4 млрд теңге" in viewer.get("/keste/facts").text
    assert deployment.leaks() == []
