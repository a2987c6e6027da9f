from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from keste.errors import ConflictError, InputError
from keste.extraction import recipe
from keste.labeling.edits import Edit
from keste.store.facts import FactFilter
from keste.types.article import Article
from keste.types.fact import Span
from keste.types.review import is_complete
from keste.workflows.export import stored_facts, with_tables
from keste.workflows.ingest import ingest
from keste.workflows.remove import remove_article
from keste.workflows.review import save_edits, state_of
from tests.builders import PUBLISHED, ROAD, tabulate_all
from tests.reviewing import desk_of, edit

TEXT = f"{ROAD} Таразда мектептерге 300 компьютер берілді. Жиын 2-қабатта, № 14 залда өтті."
NEWS = Article(TEXT, "news", url="https://news.example/1", published=PUBLISHED)


def published(store):
    return [
        (f.record.number, f.record.subject, f.record.scope, f.record.status) for f in stored_facts(store, FactFilter())
    ]


def tables(store):
    return with_tables(store, desk_of(store, "news").stored).extraction.tables


@pytest.fixture
def tabulated(store):
    ingest(store, [NEWS])
    tabulate_all(store)
    return store


def correct_everything(store):
    edit(store, "news", "reject", "300")
    edit(store, "news", "subject", "2,5", " жөндеуге ")
    edit(store, "news", "scope", "2,5", author="second")
    edit(store, "news", "status", "2,5", text="planned")
    edit(store, "news", "add", "14", "залда")
    edit(store, "news", "header", at=1, column=0, text="Мақсаты")


CORRECTED = [(2_500_000_000, "Жөндеу", None, "planned"), (14, "Зал", None, "reported")]


def test_corrections_are_published_and_outlast_a_new_model(any_store, monkeypatch):
    ingest(any_store, [NEWS])
    tabulate_all(any_store)
    correct_everything(any_store)
    static, dynamic = before = tables(any_store)
    assert (published(any_store), static.rows[0][2], dynamic.columns[0]) == (
        CORRECTED,
        "2,5 млрд теңге (жоспар)",
        "Мақсаты",
    )

    monkeypatch.setattr(recipe, "RULES_VERSION", recipe.RULES_VERSION + 1)
    assert tabulate_all(any_store) == {"articles": 1, "facts": 2}
    assert (published(any_store), tables(any_store)) == (CORRECTED, before)
    assert [review.author for review in desk_of(any_store, "news").reviews][1:3] == ["first", "second"]
    remove_article(any_store, "news", [])
    assert any_store.objects.keys_in("tables") == []


def test_corrections_follow_their_sentences_through_an_edit(tabulated):
    correct_everything(tabulated)
    ingest(tabulated, [replace(NEWS, text="Жаңалық жаңартылды. " + TEXT.replace("300", "400"))])
    tabulate_all(tabulated)
    assert [row[0] for row in published(tabulated)] == [2_500_000_000, 400, 14]
    assert published(tabulated)[::2] == CORRECTED


def test_a_rejection_can_be_undone(tabulated):
    before = published(tabulated), tables(tabulated)
    for action in ("reject", "accept"):
        edit(tabulated, "news", action, "300")
    assert (published(tabulated), tables(tabulated)) == before


def test_two_reviewers_cannot_overwrite_each_other(any_store):
    ingest(any_store, [NEWS])
    tabulate_all(any_store)
    desk = desk_of(any_store, "news")
    with ThreadPoolExecutor() as pool:
        edits = [Edit("reject", TEXT.index(figure)) for figure in ("2,5", "300")]
        saves = [pool.submit(save_edits, any_store, desk.stored.key, None, state_of(desk), "x", [e]) for e in edits]
    assert {type(save.exception()) for save in saves} == {type(None), ConflictError}
    assert len(published(any_store)) == len(desk_of(any_store, "news").reviews) == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "subject", "figure": "300"}, "select some words"),
        ({"action": "subject", "figure": "300", "selection": Span("пара", 0, 4)}, "select some words"),
        ({"action": "value", "figure": "300", "words": "Жиын"}, "cannot be read as a figure"),
        ({"action": "value", "figure": "300", "words": "2,5"}, "the figure of another row"),
        ({"action": "status", "figure": "300", "text": "maybe"}, "must be one of"),
        ({"action": "accept", "figure": "Жиын"}, "no such fact"),
        ({"action": "header", "at": 0, "text": "Басқа"}, "only a dynamic table"),
        ({"action": "header", "at": 1, "text": " "}, "1 to 120"),
    ],
)
def test_a_bad_edit_is_refused_and_nothing_is_kept(tabulated, fields, cause):
    with pytest.raises(InputError, match=cause):
        edit(tabulated, "news", **fields)
    assert desk_of(tabulated, "news").reviews == []


def test_swapped_headers_stay_swapped(tabulated):
    first, second, *rest = tables(tabulated)[1].columns
    for column, text in ((0, "Уақытша"), (1, first), (0, second)):
        edit(tabulated, "news", "header", at=1, column=column, text=text)
    edit(tabulated, "news", "accept", "300")
    assert (
        tables(tabulated)[1].columns
        == desk_of(tabulated, "news").extraction.tables[1].columns
        == (second, first, *rest)
    )


def test_done_outlasts_a_new_title_and_can_be_taken_back(store):
    ingest(store, [NEWS])
    with pytest.raises(InputError, match="no tables yet"):
        edit(store, "news", "done")
    tabulate_all(store)
    edit(store, "news", "done")
    ingest(store, [replace(NEWS, title="Жаңа тақырып")])
    tabulate_all(store)
    assert is_complete(desk_of(store, "news").reviews)
    edit(store, "news", "reopen")
    assert (is_complete(desk_of(store, "news").reviews), len(published(store))) == (False, 2)
