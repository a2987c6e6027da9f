from dataclasses import replace
from datetime import UTC, datetime

import pytest

from keste.errors import InputError
from keste.store.overview import count_by_source
from keste.store.schema import articles, earlier_versions, facts, made_objects, signatures
from keste.types.article import Article
from keste.workflows.ingest import ingest
from keste.workflows.remove import remove_article
from tests.builders import ROAD, tabulate_all
from tests.site import SAMPLE, stories


def test_removing_an_article_leaves_nothing_and_it_stays_away(site, crawl, rows, store, home):
    (story,) = stories(1)
    for text in (story.text, story.text + " Түзетілді."):
        site.publish([replace(story, text=text, modified=datetime.now(UTC))])
        crawl()
        tabulate_all(store)
    assert rows(facts.c.number)

    remove_article(store, f"{site.url}/amp/news/{story.slug}?utm_source=x", [site.source()])

    assert [file for file in (home / "objects").rglob("*") if file.is_file()] == []
    assert [rows(table) for table in (articles, earlier_versions, facts, signatures, made_objects)] == [[]] * 5
    site.publish([replace(story, modified=datetime.now(UTC))])
    assert crawl() == 0


def test_a_name_that_fits_several_articles_removes_none(any_store, rows):
    ingest(any_store, [Article(ROAD, "1"), Article("Қалада 5 мектеп бар.", "1")])
    with pytest.raises(InputError, match="2 articles are known as '1'"):
        remove_article(any_store, "1", [])
    remove_article(any_store, rows(articles.c.key)[0], [])
    assert len(rows(articles.c.key)) == 1


def test_near_duplicates_count_once_and_each_keeps_its_figures(any_store, rows):
    text = SAMPLE[0].text
    ingest(any_store, [Article(text, "first"), Article(SAMPLE[1].text, "other")])
    ingest(any_store, [Article(text.replace("412,6", "413,1"), "second")])
    tabulate_all(any_store)
    with any_store.database.reading() as connection:
        assert [(each.articles, each.stories) for each in count_by_source(connection)] == [(3, 2)]
    assert {("first", 412.6e9), ("second", 413.1e9)} <= set(rows(facts.c.article_id, facts.c.number))


def test_a_removed_article_that_was_only_ingested_is_not_crawled(site, crawl, store):
    (story,) = stories(1)
    site.publish([story])
    ingest(store, [Article(story.text, "mine", f"{site.url}/news/{story.slug}")])
    remove_article(store, "mine", [site.source()])
    assert crawl() == 0
