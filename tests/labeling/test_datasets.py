import logging
from collections import Counter
from dataclasses import replace

import pytest

from keste import sample
from keste.cli.main import main
from keste.corpus.overlap import HeldOut
from keste.errors import InputError, QualityError
from keste.evaluation.agreement import audit_results, check_judge
from keste.extraction.generative.schema import NEWS
from keste.formats.examples import read_examples
from keste.labeling.sampling import in_drawing_order
from keste.labeling.splits import Member, assign_splits
from keste.store.labels import labels_of
from keste.types.article import Article, LabelledArticle
from keste.types.example import Example
from keste.types.review import Rating
from keste.workflows.datasets import load_examples, named_dataset, register_dataset
from keste.workflows.ingest import ingest
from keste.workflows.label import freeze as freezing
from keste.workflows.label import t3
from keste.workflows.label.sample import Draw, choose_audit, sample_articles
from keste.workflows.rating import Audit, rate, waiting_for
from keste.workflows.train.data import usable_examples
from keste.workflows.train.plan import Form
from tests.builders import PUBLISHED, ROAD
from tests.language_models import mock_generator
from tests.reviewing import desk_of, edit, label_all

STORIES = [Article(e.article.text[:330], e.article.id) for e in read_examples(sample.PATH)[:14]]
TWO = Article(f"{ROAD} Таразда мектептерге 300 компьютер берілді.", "two", published=PUBLISHED)


def frozen(store, batch):
    dataset = named_dataset(store, freezing.freeze(store, batch, "run"))
    return dataset, {example.article.id: example for example in load_examples(store, dataset.object)}


def test_from_articles_to_an_audited_dataset(any_store, tmp_path):
    copies = [replace(STORIES[at], id=f"copy-{at}", text=STORIES[at].text + " Толығырақ.") for at in (0, 1)]
    ingest(any_store, [*STORIES, *copies, TWO])
    register_dataset(any_store, "desk", [Example(LabelledArticle(STORIES[0].text[:200]))])
    batch = label_all(any_store)
    edit(any_store, "two", "reject", "300", batch=batch)
    assert choose_audit(any_store, batch, 100) == 1
    audit = Audit(any_store, batch)
    for author, is_accepted in (("first", 1), ("second", 0)):
        (item,) = waiting_for(any_store, audit, author)
        rate(any_store, audit, item, author, {"static": {"accepted": 1}, "dynamic": {"accepted": is_accepted}})
    assert waiting_for(any_store, audit, "third") == []

    dataset, examples = frozen(any_store, batch)

    assert (len(examples), {STORIES[0].id, "copy-0"} & examples.keys()) == (14, set())
    assert examples[audit.item(item).article.id].split == "audit"
    assert [(each["regime"], each["accepted"]) for each in dataset.card["audit"]] == [("static", 1), ("dynamic", 0)]
    assert sorted(dataset.card["origins"].values()) == [1, 13]
    assert {table.regime for table in examples["two"].layouts} == {"static", "dynamic"}
    assert (len(examples["two"].article.facts), examples["two"].origin.reviewers) == (1, ("first",))
    assert frozen(any_store, batch)[0] == dataset
    assert (len(usable_examples(list(examples.values()), Form(), NEWS)), label_all(any_store)) == (13, batch)

    assert main(["datasets", "export", dataset.name, "-o", str(tmp_path / "again.csv")]) == 0
    assert main(["datasets", "import", str(tmp_path / "again.csv"), "--training"]) == 0
    again = load_examples(any_store, named_dataset(any_store, "again").object)
    assert [(e.split, e.origin.reviewers) for e in again] == [(e.split, e.origin.reviewers) for e in examples.values()]


def test_a_frozen_dataset_loads_with_hugging_face_datasets(store, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    ingest(store, STORIES)
    dataset, examples = frozen(store, label_all(store))
    assert main(["datasets", "export", dataset.name, "--format", "huggingface", "-o", str(tmp_path / "out")]) == 0
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    assert {split: len(set(rows["id"])) for split, rows in loaded.items()} == Counter(
        e.split for e in examples.values()
    )
    assert set(loaded["train"]["regime"]) == {"static", "dynamic"}


def test_teachers_disagreements_go_to_review_and_the_calls_are_counted_first(store, monkeypatch, caplog):
    ingest(store, [TWO])
    rows = "| Көлік | Жол жөндеуге бөлінді | 2,5 млрд теңге | 2024 | Атырау облысы |\n| Білім | Тараз | 300 | - | - |"
    with mock_generator(lambda _: rows, monkeypatch) as (_, requests), caplog.at_level(logging.INFO, "keste"):
        sample_articles(store, Draw(teacher="both"))
        assert ("It needs 5 answers" in caplog.text, requests) == (True, [])
        batch = label_all(store, teacher="both")
        assert (label_all(store, teacher="both"), t3.plan_shards(store, batch, 10), len(requests)) == (batch, [], 1)
    assert [dispute.place.text for dispute in desk_of(store, "two", batch).integrated.disputes] == ["300"]
    article = frozen(store, batch)[1]["two"].article
    assert ([f.place.text for f in article.facts], [span.text for span in article.unscored]) == (
        ["2,5 млрд теңге"],
        ["300"],
    )

    edit(store, "two", "take_other", "300", batch=batch)
    example = frozen(store, batch)[1]["two"]
    assert (example.article.facts[1].subject[0].text, " and writer " in example.origin.made_by) == ("Таразда", True)
    (reviewed,) = usable_examples([example], Form(reviewed_only=True), NEWS)
    assert [fact.place.text for fact in reviewed.article.facts] == ["300"]


def test_the_least_sure_articles_come_first(store):
    ingest(
        store,
        [
            Article(ROAD, "plain"),
            Article("Ауылда мереке өтті.", "none"),
            Article("Олар 3 рет барды, 12 деп 40 қалды.", "odd"),
        ],
    )
    with store.database.reading() as connection:
        (label,) = labels_of(connection, sample_articles(store, Draw(size=1, least_sure=True)))
    assert label.article_key == desk_of(store, "odd").stored.key


def test_the_gate_stops_a_leak(store, monkeypatch):
    ingest(store, [TWO])
    batch = label_all(store)
    register_dataset(store, "desk", [Example(LabelledArticle(ROAD))])
    with pytest.raises(InputError, match="all are in benchmarks"):
        frozen(store, batch)
    monkeypatch.setattr(freezing, "_leaks", lambda *_: ())
    with pytest.raises(QualityError, match="a copy of one in a benchmark"):
        frozen(store, batch)


def test_any_first_part_of_the_draw_is_proportional():
    strata = {f"{name}{at}": name for name, count in (("a", 600), ("b", 300), ("c", 100)) for at in range(count)}
    assert Counter(key[0] for key in in_drawing_order(strata)[:50]) == {"a": 30, "b": 15, "c": 5}


def test_splits_stay_as_the_corpus_grows():
    old = [Member(str(at), f"https://news.example/{at}", str(at)) for at in range(300)]
    splits = assign_splits(old, [])
    assigned = [replace(member, split=splits[member.key]) for member in old]
    twins = [Member(f"twin{m.key}", f"http://www.news.example/amp/{m.key}/?utm_source=x", f"g{m.key}") for m in old]
    copies = [Member(f"copy{m.key}", f"https://other.example/x{m.key}", m.group) for m in old]
    assert 15 < Counter(splits.values())["validation"] < 45
    assert list(assign_splits(twins + copies, assigned).values()) == list(splits.values()) * 2


def test_a_copy_is_known_by_its_address_or_by_half_of_its_text():
    held_out = HeldOut([replace(STORIES[0], url="https://news.example/a?id=1")])
    copies = [Article("Басқа мәтін", url="news.example/a/?id=1&fbclid=2"), Article(STORIES[1].text + STORIES[0].text)]
    others = [Article("Басқа мәтін", url="https://news.example/a?id=2"), STORIES[1]]
    assert [bool(held_out.original_of(each)) for each in copies + others] == [True, True, False, False]


def test_a_rewrite_is_kept_out_of_training_though_it_is_no_copy():
    held, other = ([f"{letter}{number}" for number in range(100)] for letter in "аб")
    rewrite = Article(" ".join(held[:40] + other[:60]))
    assert [
        bool(HeldOut([Article(" ".join(held))], is_cautious=each).original_of(rewrite)) for each in (True, False)
    ] == [True, False]


def test_the_audits_figures():
    votes = [(1, 1)] * 7 + [(0, 0)] * 2 + [(1, 0)]
    (found,) = audit_results(
        [
            Rating(str(at), "static", str(by), {"accepted": v})
            for at, pair in enumerate(votes)
            for by, v in enumerate(pair)
        ]
    )
    # By hand: 0.9 of the pairs agree, and 0.75² + 0.25² would by chance.
    assert (found.accepted, found.kappa) == (7, pytest.approx((0.9 - 0.625) / 0.375))
    assert found.interval == pytest.approx((0.397, 0.892), abs=1e-3)


def test_people_check_the_judge():
    criteria = ("fact_checking", "trends", "workflow")
    ratings = [
        Rating(str(at), "static", by, dict.fromkeys(criteria, s)) for at, s in enumerate((1, 3, 5)) for by in "ab"
    ]
    found = check_judge(ratings, [{"static": value} for value in (0.75, 0.5, 0.25)])
    assert (found.value, found.kappas["trends"], found.correlation, found.gap) == pytest.approx((0.5, 1, -1, 0.5))
    assert (check_judge(ratings, []).gap, check_judge([], [])) == (None, None)
