from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select, text

from keste.corpus.identity import key_of
from keste.errors import StoreError
from keste.store import schema
from keste.store.articles import load_articles, save_articles
from keste.store.database import Database
from keste.store.objects import open_objects
from keste.store.store import open_store
from keste.types.article import Article
from keste.workflows.ingest import ingest
from tests.builders import PUBLISHED, ROAD
from tests.programs import free_ports

ARTICLE = Article(ROAD, "a'; DROP TABLE articles; --", url="https://news.example/a", published=PUBLISHED)


def count(store, table):
    with store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_objects_are_named_by_content(any_store):
    key = any_store.objects.put("pages", b"abc", ".html")
    assert key == any_store.objects.put("pages", b"abc", ".html") != any_store.objects.put("pages", b"abd", ".html")
    assert any_store.objects.get(key) == b"abc"
    any_store.objects.delete(key)
    with pytest.raises(StoreError, match="cannot read"):
        any_store.objects.get(key)


def test_a_damaged_object_is_not_served(store, home):
    key = store.objects.put("pages", b"abc", ".html")
    next(home.rglob("*.html")).write_bytes(b"ab")
    with pytest.raises(StoreError, match="damaged"):
        store.objects.get(key)


def test_the_migrations_make_the_schema(any_store):
    with any_store.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "keste_schema_version"})
        assert compare_metadata(context, schema.metadata) == []


def test_an_article_is_stored_once_and_comes_back_whole(any_store):
    assert ingest(any_store, [ARTICLE]) == {"new": 1}
    assert ingest(any_store, [ARTICLE]) == {"unchanged": 1}
    with any_store.database.reading() as connection:
        assert [stored.article for stored in load_articles(connection, [key_of(ARTICLE)])] == [ARTICLE]


def test_an_edit_keeps_the_earlier_version(any_store):
    ingest(any_store, [ARTICLE])
    assert ingest(any_store, [replace(ARTICLE, text=ROAD + " Түзетілді.")]) == {"changed": 1}
    assert (count(any_store, schema.articles), count(any_store, schema.earlier_versions)) == (1, 1)


def test_files_that_number_their_articles_alike_lose_none(store):
    assert ingest(store, [Article(ROAD, "1")]) + ingest(store, [Article("Қалада 5 мектеп бар.", "1")]) == {"new": 2}


def test_a_failed_transaction_leaves_nothing(any_store):
    def save_and_fail():
        with any_store.database.writing() as connection:
            save_articles(connection, {"key": ARTICLE})
            raise InterruptedError

    with pytest.raises(InterruptedError):
        save_and_fail()
    assert count(any_store, schema.articles) == 0


def test_writers_at_once_store_each_article_once(any_store):
    articles = [replace(ARTICLE, id=str(number)) for number in range(100)]
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: ingest(any_store, articles), range(4)))
    assert sum(outcome["new"] for outcome in outcomes) == count(any_store, schema.articles) == 100


def test_a_database_from_a_newer_keste_is_left_alone(store):
    with store.database.writing() as connection:
        connection.execute(text("UPDATE keste_schema_version SET version_num = '999'"))
    with pytest.raises(StoreError, match="upgrade Keste"), open_store():
        pass


def test_errors_show_no_password():
    (port,) = free_ports(1)
    for attempt in (
        lambda: Database(f"postgresql://keste:hunter2@127.0.0.1:{port}/keste"),
        lambda: Database("mysql://keste:hunter2@127.0.0.1/keste"),
        lambda: open_objects("s3://keste:hunter2@bucket"),
    ):
        with pytest.raises(StoreError) as raised:
            attempt()
        assert "hunter2" not in str(raised.value)
