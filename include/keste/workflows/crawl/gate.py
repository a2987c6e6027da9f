"""Store the parsed articles that pass the gate, quarantine the others, and judge the night."""

import logging
from datetime import UTC, datetime

from pydantic import TypeAdapter

from keste.batching import batched
from keste.corpus.identity import key_at_source
from keste.crawl.parsing.page import GENERAL
from keste.kazakh.dates import today
from keste.quality.articles import NOT_KAZAKH
from keste.quality.night import NIGHT_RULES, check_night
from keste.quality.pages import check_pages
from keste.store.articles import save_articles
from keste.store.checks import save_checks
from keste.store.corpus_files import mark_changed
from keste.store.crawls import Crawl, add_stored, change_crawl, load_crawl
from keste.store.pages import (
    MOST_NIGHTS,
    StoredPage,
    change_pages,
    keys_in,
    load_pages,
    overtaken_pages,
)
from keste.store.removal import removed_among
from keste.types.article import Article
from keste.types.check import reasons_by_row
from keste.workflows.corpus import write_corpus
from keste.workflows.crawl.night import measure_night
from keste.workflows.crawl.run import CrawlRun

log = logging.getLogger(__name__)

_ARTICLE = TypeAdapter(Article)


def gate_articles(run: CrawlRun) -> int:
    """Returns how many articles this run has stored or changed."""
    name, quarantined = run.source.name, 0
    with run.store.database.reading() as connection:
        crawl, waiting = load_crawl(connection, run.run_id, name), keys_in(connection, name, "parsed")
    for keys in batched(waiting, 1000):
        with run.store.database.reading() as connection:
            pages = [page for page in load_pages(connection, keys) if page.parsed]
        quarantined += _admit(run, crawl, pages)
    write_corpus(run.store, name)
    with run.store.database.reading() as connection:
        night = measure_night(connection, run.source, crawl)
    checks = check_night(night)
    for check in checks:
        if check.failed_rows:
            run.note("problem", f"{check.rule}. {NIGHT_RULES[check.rule].advice}")
    with run.store.database.writing() as connection:
        save_checks(connection, run.run_id, f"nights of {name}", checks)
        change_crawl(connection, crawl, ended_at=datetime.now(UTC))
        stored = load_crawl(connection, run.run_id, name).stored
    log.info("%s: stored %d new or edited articles, and quarantined %d.", name, stored, quarantined)
    return stored


def _admit(run: CrawlRun, crawl: Crawl, pages: list[StoredPage]) -> int:
    """Returns how many were quarantined."""
    articles = [_ARTICLE.validate_json(page.parsed or "") for page in pages]
    checks = check_pages(articles, today())
    reasons = reasons_by_row(checks)
    with run.store.database.writing() as connection:
        change_pages(connection, {page.key: _judged(page, reasons.get(row)) for row, page in enumerate(pages)})
        overtaken = overtaken_pages(connection, [page.key for page in pages])
        passed = (
            article for row, article in enumerate(articles) if row not in reasons and pages[row].key not in overtaken
        )
        good = {key_at_source(run.source.name, article.id): article for article in passed}
        for key in removed_among(connection, good):
            del good[key]
        mark_changed(connection, good)  # Before and after, since an edit may move an article to another day.
        outcomes = save_articles(connection, good)
        mark_changed(connection, good)
        save_checks(connection, run.run_id, f"pages of {run.source.name}", checks)
        add_stored(connection, crawl, outcomes["new"] + outcomes["changed"])
    return len(reasons)


def _judged(page: StoredPage, reason: str | None) -> dict[str, object]:
    # A broken page may be whole tomorrow, and is fetched again. An article in Russian will stay so.
    if reason == NOT_KAZAKH and page.parser == GENERAL:
        reason += ", and the page fits no layout: it may be a maintenance notice"
    nights = {None: 0, NOT_KAZAKH: MOST_NIGHTS}.get(reason, page.nights + 1)
    return {"state": "quarantined" if reason else "stored", "reason": reason, "nights": nights, "parsed": None}
