import gzip
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from keste.errors import InputError, QualityError
from keste.store.schema import articles, crawl_notes, crawls, pages
from keste.workflows.crawl.window import Backfill
from tests.site import answer, stories

ONLY_FEED = {"sitemaps": [], "listing": None}
NOW = datetime.now(UTC).replace(microsecond=0)


def urlset(site, slugs, detail=""):
    urls = "".join(f"<url><loc>{site.url}/news/{slug}</loc>{detail}</url>" for slug in slugs)
    return answer(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="n">{urls}</urlset>')


@pytest.mark.parametrize("routes", [{"listing": None}, {"sitemaps": []}])
def test_a_50_item_feed_on_a_90_article_day_is_completed_by_another_route(site, crawl, routes):
    site.publish(stories(90))
    assert crawl(**routes) == 90


def test_with_the_feed_alone_the_gap_fails_the_run_and_a_later_run_fills_it(site, crawl, rows):
    site.publish(stories(90))
    with pytest.raises(QualityError, match="no route covers"):
        crawl(**ONLY_FEED)
    assert len(rows(articles.c.id)) == 50
    assert crawl() == 40
    assert set(rows(crawls.c.gap_start.is_(None))) == {True}


def test_a_frozen_sitemap_covers_no_new_day(site, crawl):
    old = stories(5, ending=NOW - timedelta(2), prefix="old")
    site.publish(stories(90) + old)
    site.overrides["/sitemap.xml"] = urlset(
        site, [story.slug for story in old], f"<lastmod>{old[0].published.isoformat()}</lastmod>"
    )
    with pytest.raises(QualityError, match="no route covers"):
        crawl(listing=None)


def test_missed_nights_and_late_articles_are_caught_up(site, crawl, store):
    site.publish(stories(3, ending=NOW - timedelta(2)))
    assert crawl() == 3
    with store.database.writing() as connection:
        connection.execute(update(crawls).values(watermark=NOW - timedelta(10)))
    site.publish(stories(80, hours=9 * 24, prefix="missed") + stories(1, ending=NOW - timedelta(12), prefix="late"))
    site.publish(stories(1, ending=NOW - timedelta(60), prefix="archive"))
    assert crawl() == 81


def test_a_draft_is_neither_fetched_nor_kept(site, crawl, home):
    first, second = stories(2)
    site.publish([first, replace(second, slug="secret-draft", status="DRAFT")])
    site.overrides["/sitemap.xml"] = urlset(site, [first.slug, "secret-draft"])
    assert crawl() == 1
    assert not site.asked_for("/news/secret")
    assert not [file for file in home.rglob("*") if file.is_file() and b"secret-draft" in file.read_bytes()]


@pytest.mark.parametrize(
    "broken",
    [
        answer("<html><body>Басты бет</body></html>"),
        answer(gzip.compress(b" " * 60 * 2**20, 1)),
        answer(status=404),
        answer(b"\x00"),
        answer("<rss><urlset><url><loc>/news/a"),
    ],
    ids=["web page", "gzip bomb", "404", "binary", "cut short"],
)
def test_a_broken_route_is_a_warning_while_another_covers(site, crawl, rows, broken):
    site.publish(stories(3))
    site.overrides |= {"/rss": broken, "/sitemap.xml": broken}
    assert crawl() == 3
    assert rows(crawl_notes.c.level) == ["warning", "warning"]


def test_the_json_list_is_used_only_where_robots_allows(site, crawl):
    site.publish(stories(3))
    site.robots = "User-agent: *\nDisallow: /api/"
    assert crawl() == 3
    assert not site.asked_for("/api")


def test_an_atom_feed_and_a_news_sitemap_are_found_from_the_front_page_and_robots(site, crawl):
    first, second = stories(2)
    site.publish([first, second])
    site.robots = f"Sitemap: {site.url}/news.xml\nSitemap: https://other.example/sitemap.xml"
    entry = f'<entry><link href="/news/{first.slug}"/><published>{first.published.isoformat()}</published></entry>'
    site.overrides |= {
        "/": answer('<link rel="alternate" type="application/atom+xml" href="/atom">'),
        "/atom": answer(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'),
        "/news.xml": urlset(
            site,
            [second.slug],
            f"<news:news><news:publication_date>{first.published.isoformat()}</news:publication_date></news:news>",
        ),
    }
    assert crawl(feeds=[], **ONLY_FEED) == 2


def test_a_sitemap_whose_every_lastmod_is_today_does_not_queue_the_archive(site, crawl, rows):
    site.publish(stories(3))
    site.overrides["/sitemap.xml"] = urlset(site, range(1500), f"<lastmod>{NOW.date()}</lastmod>")
    assert crawl() == len(site.asked_for("/news/")) == 3
    assert rows(pages.c.state).count("listed") == 1500


def test_a_backfill_takes_its_days_in_shards_and_leaves_the_watermark(site, crawl, rows):
    site.publish(stories(20, hours=20 * 24, ending=datetime(2017, 1, 20, 6, tzinfo=UTC)))
    assert crawl(Backfill.from_form("2017-01-03", "2017-01-09"), shard_size=2) == 7
    assert [day.day for day in rows(articles.c.published)] == [3, 4, 5, 6, 7, 8, 9]
    assert rows(crawls.c.watermark) == [None]


@pytest.mark.parametrize(("first", "last"), [(None, "2020-01-01"), ("2020-02-01", "2020-01-01"), ("2099-01-01", None)])
def test_a_wrong_backfill_is_refused(first, last):
    with pytest.raises(InputError, match="first day"):
        Backfill.from_form(first, last)


def test_a_sitemap_of_the_last_days_does_not_cover_the_time_before(site, crawl, store):
    site.publish(stories(3))
    crawl(listing=None)
    with store.database.writing() as connection:
        connection.execute(update(crawls).values(watermark=NOW - timedelta(5)))
    with pytest.raises(QualityError, match="no route covers"):
        crawl(listing=None)
    with pytest.raises(QualityError, match="no route covers"):
        crawl(Backfill.from_form("2017-01-01", "2025-12-31"), listing=None)


def test_a_small_sitemap_stamped_with_its_own_time_asks_for_nothing_again(site, crawl):
    site.publish(stories(8))
    for minutes in (1, 0):
        stamp = (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat()
        site.overrides["/sitemap.xml"] = urlset(site, site.stories, f"<lastmod>{stamp}</lastmod>")
        crawl()
    assert len(site.asked_for("/news/")) == 8
