"""How a run of the crawl went, over all its sources."""

from keste.errors import QualityError
from keste.store.crawls import load_crawl, notes_of
from keste.workflows.crawl.run import CrawlRun


def count_stored(runs: list[CrawlRun]) -> int:
    with runs[0].store.database.reading() as connection:
        return sum(load_crawl(connection, run.run_id, run.source.name).stored for run in runs)


def pass_verdict(runs: list[CrawlRun]) -> None:
    """Raises QualityError with every problem of every source."""
    problems = []
    for run in runs:
        with run.store.database.reading() as connection:
            stops, others = (notes_of(connection, run.run_id, run.source.name, level) for level in ("stop", "problem"))
        problems += [f"{run.source.name}: {message}." for message in stops or others]  # A stop explains the rest.
    if problems:
        raise QualityError("\n".join(problems))
