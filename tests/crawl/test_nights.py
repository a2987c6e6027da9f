"""Whole nights: what is stored, and which nights are green."""

import pickle
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from pyarrow import dataset

from keste import sample
from keste.cli.main import main
from keste.crawl.sources import load_sources
from keste.errors import QualityError
from keste.kazakh.dates import ALMATY
from keste.store.schema import articles, earlier_versions, pages, requests
from keste.types.article import Article
from keste.workflows.crawl import parse
from keste.workflows.crawl.run import CrawlRun
from keste.workflows.ingest import ingest
from keste.workflows.remove import remove_article
from tests.programs import ROOT, wait_for
from tests.site import SAMPLE, answer, crawl_all, stories


def now():
    return datetime.now(UTC).replace(microsecond=0)


ONE_NIGHT = """
import pickle, sys
from keste.store.store import open_store
from keste.workflows.crawl.run import CrawlRun
from tests.site import crawl_all
with open_store() as store:
    crawl_all(CrawlRun(store, pickle.load(sys.stdin.buffer), "killed"))
"""


def test_both_markups_of_the_demo_give_the_sample_exactly(any_store, rows):
    assert crawl_all(CrawlRun(any_store, load_sources()[sample.SOURCE], "run")) == 40
    found = rows(
        articles.c.id, articles.c.title, articles.c.text, articles.c.published, articles.c.category, articles.c.author
    )
    assert found == [(s.slug, s.title, s.text, s.published.date(), s.category, "Демо газет") for s in SAMPLE]
    assert set(rows(pages.c.parser)) == {"next", "laravel"}


def test_2000_articles_through_faults_and_a_kill_are_each_stored_once(site, crawl, rows):
    site.publish(stories(2000, hours=70))
    site.fault_share = 0.2
    with subprocess.Popen([sys.executable, "-c", ONE_NIGHT], stdin=subprocess.PIPE, cwd=ROOT) as task:
        task.stdin.write(pickle.dumps(site.source(timeout_seconds=1)))
        task.stdin.close()
        wait_for(lambda: len(site.asked_for("/news/")) > 1000)
        task.kill()
    assert 0 < rows(pages.c.state).count("fetched") < 2000

    crawl(timeout_seconds=1)

    assert rows(articles.c.id, articles.c.text) == sorted((story.slug, story.text) for story in site.stories.values())
    assert rows(earlier_versions.c.version) == []
    assert max(rows(requests.c.tries)) > 2
    site.seen.clear()
    assert crawl(timeout_seconds=1) == 0
    assert site.asked_for("/news/") == []


def test_an_edit_is_a_new_version_and_a_touch_is_not(site, crawl, rows, home):
    edited, touched = stories(2)
    site.publish([edited, touched])
    crawl()
    site.publish([replace(edited, text=edited.text + " Түзетілді.", modified=now()), replace(touched, modified=now())])
    assert crawl() == 1
    assert (len(rows(articles.c.id)), len(rows(earlier_versions.c.version))) == (2, 1)
    assert (f"{site.url}/news/{touched.slug}", 304) in rows(requests.c.url, requests.c.status)
    corpus = dataset.dataset(home / "objects/corpus", partitioning="hive").to_table().to_pylist()
    assert sorted((row["source"], row["text"].endswith("Түзетілді.")) for row in corpus) == [
        ("paper", False),
        ("paper", True),
    ]


def test_an_old_address_that_redirects_is_the_same_record(site, crawl, rows, store):
    (story,) = stories(1)
    site.publish([story])
    site.overrides |= {
        "/sitemap.xml": answer(f"<urlset><url><loc>{site.url}/amp/article/77-old</loc></url></urlset>"),
        "/amp/article/77-old": answer(status=301, Location=f"/news/{story.slug}?utm_source=amp"),
    }
    crawl()
    assert rows(pages.c.state) == ["stored", "stored"]
    assert rows(articles.c.url) == [f"{site.url}/news/{story.slug}"]

    # Only one of the two addresses is fetched for an edit. Parsing both again must not undo it.
    site.publish([replace(story, text=story.text + " Түзетілді.", modified=now())])
    site.overrides["/sitemap.xml"] = answer(
        f"<urlset><url><loc>/news/{story.slug}</loc><lastmod>{now().isoformat()}</lastmod></url></urlset>"
    )
    assert (crawl(), crawl(layouts=site.source().layouts | {"third": {"body": ".other"}})) == (1, 0)

    remove_article(store, f"{site.url}/article/77-old", [site.source()])
    assert rows(articles.c.id) == []


def test_bad_pages_are_quarantined_and_failures_are_tried_the_next_night(site, crawl, rows):
    site.publish(stories(12))
    site.publish([replace(site.stories["story-0"], text="В городе построили пять новых школ и две больницы. " * 5)])
    site.robots = "User-agent: *\nDisallow: /news/story-3$"
    site.overrides |= {"/news/story-1": answer("<div id='root'></div>"), "/news/story-2": answer(status=500)}
    assert crawl(tries=2) == 8
    reasons = dict(rows(pages.c.id, pages.c.reason))
    assert [reasons[f"story-{at}"] for at in (0, 2, 3)] == [
        "the text is not Kazakh",
        "HTTP 500, after 2 tries",
        "robots.txt does not allow it",
    ]
    assert "almost no text" in reasons["story-1"]
    site.overrides.clear()
    assert crawl() == 2
    assert site.asked_for("/news/story-3") == []


def test_a_quiet_holiday_is_green_and_a_silent_week_is_not(site, crawl):
    site.publish(stories(3, hours=3, ending=now() - timedelta(4)))
    assert crawl() == 0
    with pytest.raises(QualityError, match="anything new since"):
        crawl(quiet_days=4)


def test_a_volume_far_below_the_usual_fails(site, crawl):
    site.publish(stories(150, hours=10 * 24, ending=now() - timedelta(8)) + stories(2, hours=48, prefix="few"))
    with pytest.raises(QualityError, match="far from the usual"):
        crawl(look_back_days=30)


def test_an_outage_fails_and_loses_nothing(site, crawl):
    site.publish(stories(40))
    site.overrides["*"] = answer(status=503)
    with pytest.raises(QualityError, match="not answering"):
        crawl(tries=2)
    site.overrides = {f"/news/{slug}": answer(status=502) for slug in site.stories}
    with pytest.raises(QualityError, match="not answering"):
        crawl(tries=2)
    site.overrides.clear()
    assert crawl() == 40


def test_a_challenge_stops_every_shard(site, crawl):
    site.publish(stories(6))
    site.overrides = {f"/news/{slug}": answer(status=403, cf_mitigated="challenge") for slug in site.stories}
    with pytest.raises(QualityError, match="challenge page"):
        crawl(shard_size=1)
    assert len(site.asked_for("/news/")) == 1


def test_changed_markup_fails_and_a_new_layout_needs_no_new_crawl(site, crawl, rows):
    site.publish(replace(story, markup="next") for story in stories(4))
    page = site.page
    site.page = lambda story, request: page(story, request).replace("article-prose", "story-text")
    with pytest.raises(QualityError, match="markup has probably changed"):
        crawl()
    assert (len(rows(articles.c.id)), set(rows(pages.c.parser))) == (4, {"general"})
    with pytest.raises(QualityError, match="markup has probably changed"):
        crawl()
    crawl(layouts={"third": {"body": ".story-text"}})
    assert (len(site.asked_for("/news/")), set(rows(pages.c.parser))) == (4, {"third"})


def test_check_reports_each_route_and_stores_nothing(site, home, tmp_path, monkeypatch, capsys):
    site.publish(stories(3))
    site.overrides["/rss"] = answer(status=404)
    (tmp_path / "own.toml").write_text(f"[paper]\nlike = 'egemen'\nhome = '{site.url}'\ndelay_seconds = 0")
    monkeypatch.setenv("KESTE_SOURCES", str(tmp_path / "own.toml"))
    assert main(["crawl", "--check", "--source", "paper"]) == 0
    printed = capsys.readouterr().out
    assert all(
        part in printed for part in ("sitemap /sitemap.xml: 3 articles", "FAILED  feed /rss: HTTP 404", SAMPLE[0].title)
    )
    assert (len(site.asked_for("/news/")), home.exists()) == (1, False)
    site.overrides["*"] = answer(status=403, cf_mitigated="challenge")
    assert main(["crawl", "--check", "--source", "paper"]) == 1


def test_a_few_broken_pages_are_no_outage(site, crawl):
    site.publish(stories(100))
    site.overrides = {f"/news/story-{at}": answer(status=500) for at in range(6)}
    assert crawl(tries=5, backoff_seconds=0.05) == 94


def test_a_page_that_breaks_the_parser_holds_up_no_other(site, crawl, rows, monkeypatch):
    site.publish(stories(3))
    read = parse.read_article
    monkeypatch.setattr(
        parse, "read_article", lambda source, url, *rest: 1 / 0 if url.name == "story-1" else read(source, url, *rest)
    )
    assert crawl() == 2
    monkeypatch.setattr(parse, "read_article", read)
    assert crawl() == 1


def test_a_maintenance_notice_is_not_taken_for_the_article(site, crawl):
    site.publish(stories(4))
    notice = f"<h1>Работы</h1><article><p>{'На сайте идут технические работы, зайдите позже. ' * 9}</p></article>"
    site.overrides = {f"/news/{slug}": answer(notice) for slug in site.stories}
    with pytest.raises(QualityError):
        crawl()
    site.overrides.clear()
    assert crawl() == 4


def test_one_canonical_link_on_every_page_fails_the_night(site, crawl, rows):
    site.publish(stories(4))
    page = site.page
    site.page = lambda story, request: page(story, request).replace(f"/news/{story.slug}", "/news/undefined")
    with pytest.raises(QualityError, match="markup has probably changed"):
        crawl()
    assert rows(articles.c.id) == []


def test_a_file_that_a_killed_task_left_in_the_corpus_goes(site, crawl, any_store):
    (story,) = stories(1)
    site.publish([story])
    folder = f"corpus/source=paper/date={story.published.astimezone(ALMATY).date()}"
    left = any_store.objects.put(folder, b"left behind", ".parquet")
    crawl()
    (kept,) = any_store.objects.keys_in(folder)
    assert kept != left


def test_an_ingested_article_of_a_declared_source_is_the_crawled_one(site, crawl, store, rows):
    (story,) = stories(1)
    site.publish([story])
    ingest(
        store, [Article(story.text, "mine", f"{site.url}/news/{story.slug}", source="paper")], {"paper": site.source()}
    )
    crawl()
    assert rows(articles.c.id) == [story.slug]
