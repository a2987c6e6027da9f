from itertools import count

import pytest
from sqlalchemy import select

from keste.workflows.crawl.run import CrawlRun
from tests.site import Site, crawl_all


@pytest.fixture
def site():
    with Site().serving() as running:
        yield running


@pytest.fixture
def crawl(site, request):
    """Runs one night. Keyword arguments change the source's declaration."""
    numbers = count()

    def night(backfill=None, shard_size=2000, **changes):
        run = CrawlRun(request.getfixturevalue("store"), site.source(**changes), f"night-{next(numbers)}")
        return crawl_all(run, backfill, shard_size)

    return night


@pytest.fixture
def rows(request):
    def read(*columns):
        with request.getfixturevalue("store").database.reading() as connection:
            found = connection.execute(select(*columns)).all()
        return sorted(tuple(row) if len(row) > 1 else row[0] for row in found)

    return read
