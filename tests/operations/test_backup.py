from dataclasses import replace

import pytest

from keste.errors import InputError, StoreError
from keste.settings import Settings
from keste.store.store import open_store
from keste.types.article import Article
from keste.workflows.backup import back_up, restore
from keste.workflows.ingest import ingest
from keste.workflows.remove import remove_article
from tests.builders import PUBLISHED, ROAD, tabulate_all
from tests.contents import contents

ARTICLES = [Article(ROAD, "roads", published=PUBLISHED), Article("Таразда 300 компьютер берілді.", "schools")]


@pytest.fixture
def embedded(tmp_path):
    folder = tmp_path / "embedded"
    folder.mkdir()
    with open_store(Settings(folder, f"sqlite:///{folder}/keste.db", str(folder / "objects"))) as opened:
        yield opened


def fill(store):
    ingest(store, ARTICLES)
    tabulate_all(store)


def test_a_backup_restores_whole(any_store, embedded, tmp_path):
    fill(any_store)
    assert [back_up(any_store, tmp_path / "backup") for _ in range(2)] == [2, 0]
    restore(embedded, tmp_path / "backup")
    assert contents(embedded) == contents(any_store)
    assert len(contents(embedded)["facts"]) == 2


def test_an_embedded_store_moves_and_goes_on_working(any_store, embedded, tmp_path):
    fill(embedded)
    restore(any_store, tmp_path / "embedded")
    assert contents(any_store) == contents(embedded)
    ingest(any_store, [replace(ARTICLES[0], text=ROAD.replace("2,5", "3"))])
    assert tabulate_all(any_store) == {"articles": 1, "facts": 1}


def test_a_removed_article_leaves_the_next_backup(store, tmp_path):
    fill(store)
    back_up(store, tmp_path / "backup")
    remove_article(store, "roads", [])
    back_up(store, tmp_path / "backup")
    assert not [path for path in (tmp_path / "backup").rglob("*.*") if "Атырау".encode() in path.read_bytes()]


def test_a_backup_that_fails_leaves_the_last_one_good(store, embedded, tmp_path):
    fill(store)
    back_up(store, tmp_path / "backup")
    before = contents(store)
    ingest(store, [Article("Қалада 12 мектеп салынды.")])
    tabulate_all(store)
    for key in store.objects.keys_in("tables"):
        store.objects.delete(key)
    with pytest.raises(StoreError, match="1 objects that the database names are missing"):
        back_up(store, tmp_path / "backup")
    restore(embedded, tmp_path / "backup")
    assert contents(embedded) == before


def test_nothing_is_overwritten(store, tmp_path):
    fill(store)
    back_up(store, tmp_path / "backup")
    with pytest.raises(StoreError, match="restore into an empty one"):
        restore(store, tmp_path / "backup")
    with pytest.raises(InputError, match="neither empty nor an earlier backup"):
        back_up(store, tmp_path)
    with pytest.raises(InputError, match="is no backup"):
        restore(store, tmp_path)
