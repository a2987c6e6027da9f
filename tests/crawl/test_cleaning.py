from dataclasses import replace
from datetime import UTC, datetime, timedelta

from keste.store.schema import articles
from keste.workflows.cleaning import clean
from tests.builders import tabulate_all
from tests.contents import contents
from tests.site import stories

NO_TIME = timedelta(seconds=-2)  # S3 rounds its times.


def test_only_old_orphans_go(any_store):
    orphan, foreign = (any_store.objects.put(folder, b"{}", ".json") for folder in ("tables", "theirs"))
    assert clean(any_store, None, timedelta(1)).objects == 0
    assert clean(any_store, None, NO_TIME, is_trial=True).objects == 1
    assert any_store.objects.get(orphan)
    assert clean(any_store, None, NO_TIME).objects == 1
    assert (any_store.objects.keys_in("tables"), any_store.objects.keys_in("theirs")) == ([], [foreign])


def test_raw_pages_go_after_their_time_and_the_articles_stay(site, crawl, rows, store):
    site.publish(published := stories(3))
    crawl()
    tabulate_all(store)
    before = contents(store)
    assert clean(store, timedelta(1), NO_TIME).objects == clean(store, NO_TIME, NO_TIME, is_trial=True).objects - 3 == 0
    assert len(store.objects.keys_in("pages")) == 3

    assert clean(store, NO_TIME, NO_TIME).pages == 3

    assert (store.objects.keys_in("pages"), contents(store)) == ([], before)
    assert store.objects.keys_in("corpus")
    site.publish([replace(published[0], text=published[0].text + " Түзетілді.", modified=datetime.now(UTC))])
    assert crawl() == 1
    assert sum(text.endswith("Түзетілді.") for text in rows(articles.c.text)) == 1
