"""Parse the stored pages of a shard. A change to the parser or the layouts has them parsed again, with no new crawl."""

import gzip
import logging
from collections import Counter
from collections.abc import Sequence

from yarl import URL

from keste.batching import batched
from keste.caching import digest
from keste.corpus.identity import key_at_source
from keste.crawl.parsing.article import read_article
from keste.crawl.parsing.page import PARSER_VERSION
from keste.crawl.sources import Source
from keste.formats.jsonl import to_json
from keste.kazakh.dates import ALMATY
from keste.store.pages import StoredPage, change_pages, keys_to_parse, load_pages
from keste.workflows.crawl.run import CrawlRun

log = logging.getLogger(__name__)


def parser_stamp(source: Source) -> str:
    return digest(PARSER_VERSION, [(name, layout.model_dump()) for name, layout in source.layouts.items()])


def parse_pages(run: CrawlRun, shard: Sequence[str]) -> Counter[str]:
    """Returns how many pages each parser served."""
    stamp, parsers = parser_stamp(run.source), Counter[str]()
    with run.store.database.reading() as connection:
        waiting = keys_to_parse(connection, run.source.name, stamp, shard)
    for keys in batched(waiting, 200):
        with run.store.database.reading() as connection:
            pages = load_pages(connection, keys)
        changes = {page.key: _parsed(run, page, page.raw) | {"parsed_with": stamp} for page in pages if page.raw}
        with run.store.database.writing() as connection:
            change_pages(connection, changes)
        parsers.update(str(change["parser"]) for change in changes.values() if change["parser"])
    if parsers:
        log.info(
            "%s: parsed %s.", run.source.name, ", ".join(f"{count} by {parser}" for parser, count in parsers.items())
        )
    return parsers


def _parsed(run: CrawlRun, page: StoredPage, raw: str) -> dict[str, object]:
    data, url = gzip.decompress(run.store.objects.get(raw)), URL(page.final_url or page.url, encoded=True)
    listed = page.listed_published.astimezone(ALMATY).date() if page.listed_published else None
    try:
        article, parser = read_article(run.source, url, data, page.charset, listed)
    except (
        Exception
    ) as error:  # Whatever one page does to the parser, it must not hold up the others night after night.
        log.exception("%s cannot be parsed.", url)
        return {
            "state": "failed",
            "parser": None,
            "reason": f"it cannot be parsed: {error!a}"[:300],
            "nights": page.nights + 1,
        }
    return {
        "state": "parsed",
        "parser": parser,
        "parsed": to_json(article),
        "article_key": key_at_source(run.source.name, article.id),
    }
