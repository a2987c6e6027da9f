from dataclasses import replace

from keste.types.article import Article
from keste.workflows.digest import write_digests
from keste.workflows.ingest import ingest
from keste.workflows.remove import remove_article
from tests.builders import PUBLISHED, ROAD, tabulate_all

ROADS = Article(ROAD, "roads", "https://news.example/a>b", "[Жол](x)", PUBLISHED)
SCHOOLS = Article("Таразда мектептерге 300 компьютер берілді.", "schools", published=PUBLISHED)


def test_a_days_figures_by_sector_each_once_and_with_its_source(any_store):
    ingest(any_store, [ROADS, replace(ROADS, id="copy", url=ROADS.url), SCHOOLS])
    tabulate_all(any_store)
    (key,) = write_digests(any_store)
    lines = any_store.objects.get(key).decode().splitlines()
    assert [line for line in lines if line.startswith("##")] == ["## Көлік", "## Білім"]
    assert [line for line in lines if "2,5" in line] == [
        r"- 2024 жылы Атырау облысында жол жөндеуге 2,5 млрд теңге бөлінді. ([\[Жол\](x)](<https://news.example/a%3Eb>))"
    ]

    remove_article(any_store, "schools", [])

    (key,) = any_store.objects.keys_in("digests")
    assert "компьютер" not in any_store.objects.get(key).decode()
