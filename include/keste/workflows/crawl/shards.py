"""Divide a source's waiting pages among tasks."""

from keste.batching import key_ranges
from keste.store.pages import keys_in, keys_to_parse
from keste.workflows.crawl.parse import parser_stamp
from keste.workflows.crawl.run import CrawlRun


def plan_shards(run: CrawlRun, shard_size: int, most_shards: int) -> list[tuple[str, str]]:
    with run.store.database.reading() as connection:
        name = run.source.name
        keys = keys_in(connection, name, "pending") + keys_to_parse(connection, name, parser_stamp(run.source))
    return key_ranges(sorted(keys), shard_size, most_shards)
