from dataclasses import replace
from datetime import date

import pytest

from keste import sample
from keste.corpus.identity import key_of
from keste.errors import QualityError
from keste.extraction import recipe
from keste.extraction.recipe import Recipe
from keste.store.facts import FactFilter
from keste.store.overview import stopped_articles
from keste.types.article import Article
from keste.workflows import tabulate
from keste.workflows.export import stored_facts
from keste.workflows.ingest import ingest
from tests.builders import PUBLISHED, ROAD, tabulate_all

ROADS = Article(ROAD, "roads", url="https://news.example/roads", published=PUBLISHED)
SCHOOLS = Article("Таразда мектептерге 300 компьютер берілді.", "schools", published=date(2023, 1, 9), source="paper")
NOTHING = {"articles": 0, "facts": 0}


def numbers(store, **wanted):
    return [fact.record.number for fact in stored_facts(store, FactFilter(**wanted))]


def stopped(store):
    with store.database.reading() as connection:
        return [(article.id, article.reason) for article in stopped_articles(connection, 10)]


def test_articles_become_facts_and_a_rerun_does_nothing(any_store):
    ingest(any_store, [ROADS, SCHOOLS, Article("Ауылда көңілді мереке өтті.")])
    assert tabulate_all(any_store, shard_size=2) == {"articles": 3, "facts": 2}
    assert tabulate.preprocess(any_store, Recipe(), "again", 2) == []
    assert tabulate_all(any_store) == NOTHING
    assert numbers(any_store) == [2_500_000_000, 300]


def test_filters(any_store):
    ingest(any_store, [ROADS, SCHOOLS])
    tabulate_all(any_store)
    for wanted in (
        {"source": "paper"},
        {"search": "компьютерлер"},
        {"place": "ТАРАЗ"},
        {"until": date(2023, 1, 9)},
        {"unit": "count"},
    ):
        assert numbers(any_store, **wanted) == [300]
    assert (
        numbers(any_store, place="компьютер")
        == numbers(any_store, search="компьютер жол")
        == numbers(any_store, search="%")
        == []
    )


def test_a_place_is_found_by_any_of_its_names(store):
    ingest(store, [Article("Нұр-Сұлтан қаласында 12 мектеп салынды."), Article("Астанада 7 емхана ашылды.")])
    tabulate_all(store)
    assert sorted(numbers(store, place="астана")) == sorted(numbers(store, place="Нұр-Сұлтанда")) == [7, 12]
    assert {fact.as_line()["place"] for fact in stored_facts(store, FactFilter())} == {"Астана"}


def test_an_edit_replaces_the_facts(any_store):
    ingest(any_store, [ROADS])
    tabulate_all(any_store)
    ingest(any_store, [replace(ROADS, text=ROAD.replace("2,5", "3"))])
    tabulate_all(any_store)
    assert numbers(any_store) == [3_000_000_000]


def test_new_rules_replace_the_facts_with_no_gap(store, monkeypatch):
    ingest(store, [ROADS])
    tabulate_all(store)
    monkeypatch.setattr(recipe, "RULES_VERSION", recipe.RULES_VERSION + 1)
    (shard,) = tabulate.preprocess(store, Recipe(), "run", 10)
    tabulate.extract_shard(store, Recipe(), shard)
    assert numbers(store) == [2_500_000_000]
    assert tabulate_all(store) == {"articles": 1, "facts": 1}
    assert numbers(store) == [2_500_000_000]


def test_a_run_killed_before_publishing_shows_nothing_and_pays_once(any_store):
    ingest(any_store, [ROADS])
    (shard,) = tabulate.preprocess(any_store, Recipe(), "killed", 10)
    tabulate.extract_shard(any_store, Recipe(), shard)
    assert numbers(any_store) == tabulate.preprocess(any_store, Recipe(), "rerun", 10) == []
    assert tabulate_all(any_store) == {"articles": 1, "facts": 1}


def test_the_article_gate_quarantines_and_the_others_go_on(store):
    ingest(store, [SCHOOLS, replace(ROADS, published=date(2099, 1, 1))])
    assert tabulate_all(store) == {"articles": 1, "facts": 1}
    assert stopped(store) == [("roads", "the publication date is in the future")]


def test_the_fact_gate_holds_a_misquote_and_publishes_the_others(store, pipeline, monkeypatch):
    ingest(store, [ROADS, SCHOOLS])
    extract = pipeline.extract
    monkeypatch.setattr(
        pipeline, "extract", lambda found: extract(replace(a, text=a.text.replace("2,5", "9,5")) for a in found)
    )
    with pytest.raises(QualityError, match="1 articles"):
        tabulate_all(store)
    assert numbers(store) == [300]
    assert stopped(store) == [("roads", "a field is not a quotation from the article")]


def test_an_empty_store_gets_the_sample(store):
    assert len(tabulate.preprocess(store, Recipe(), "run", 10)) == 4


def test_the_sample_never_mixes_with_real_articles(any_store):
    ingest(any_store, [replace(SCHOOLS, source=sample.SOURCE)])
    tabulate_all(any_store)
    assert numbers(any_store) == [300]
    ingest(any_store, [ROADS])
    tabulate_all(any_store)
    assert (numbers(any_store), numbers(any_store, source=sample.SOURCE)) == ([2_500_000_000], [300])


def test_after_a_promotion_the_newest_articles_are_done_again_first(store, monkeypatch):
    ingest(store, [ROADS, SCHOOLS])
    tabulate_all(store)
    monkeypatch.setattr(recipe, "RULES_VERSION", recipe.RULES_VERSION + 1)
    assert tabulate.preprocess(store, Recipe(), "run", 10, most_old=0) == []
    assert tabulate.preprocess(store, Recipe(), "run", 10, most_old=1) == [(key_of(ROADS), key_of(ROADS))]
    assert len(numbers(store)) == 2
