"""The shipped linker, on text that it was not trained on."""

import json
import math
from datetime import date

import pytest

import keste
from keste import sample
from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.linker.config import BUNDLED
from keste.extraction.linker.linker import Linker
from keste.extraction.recipe import Recipe
from keste.formats.labels import read_labelled
from tests.builders import PUBLISHED, ROAD, document
from tests.programs import ROOT


@pytest.fixture(scope="module")
def extracted(pipeline):
    labelled = read_labelled([sample.PATH])[:16]
    return list(zip(labelled, pipeline.extract(labelled), strict=True))


def test_a_sentence_gives_its_fact():
    result = keste.extract(keste.Article(ROAD, "a1", published=PUBLISHED), regime="static")
    (found,) = result.facts
    assert found.value == keste.Value("2,5 млрд теңге", 35, 49, 2_500_000_000, unit="KZT")
    assert result.tables[0].rows[0] == ("Көлік", "Жол жөндеуге бөлінді", "2,5 млрд теңге", "2024", "Атырау облысы")


def test_an_item_of_a_list_does_not_take_the_subject_of_the_next():
    text = "Инвестицияның 186 млрд теңгесі өнеркәсіпке, 74,5 млрд теңгесі ауыл шаруашылығына бағытталды."
    first, second = (row[1] for row in keste.extract(keste.Article(text), regime="static").tables[0].rows)
    assert ("өнеркәсіпке" in first, "ауыл" in first) == (True, False)
    assert ("өнеркәсіпке" in second, "ауыл" in second) == (False, True)


def test_hard_cases(pipeline):
    cases = [json.loads(line) for line in (ROOT / "tests/data/hard-cases.jsonl").read_text("utf-8").splitlines()]
    results = pipeline.extract(
        keste.Article(case["text"], published=date.fromisoformat(case["published"])) for case in cases
    )

    def is_right(wanted, found):
        value, iso = found.value, found.period and found.period.iso
        same_unit = wanted["unit"] == value.unit or {wanted["unit"], value.unit} == {"count", "other"}
        return (
            math.isclose(wanted["number"], value.number)
            and wanted["high"] == value.high
            and same_unit
            and wanted["period"] in (None, iso)
        )

    failed = [
        case["about"]
        for case, result in zip(cases, results, strict=True)
        if len(case["figures"]) != len(result.facts) or not all(map(is_right, case["figures"], result.facts))
    ]
    assert len(failed) <= 3, failed


def test_most_labelled_facts_are_found(extracted):
    pairs = [
        (label, found)
        for article, result in extracted
        for label in article.facts
        for found in result.facts
        if label.value.overlaps(found.value) and label.value.number == found.value.number
    ]
    right = sum(any(a.overlaps(b) for a in label.subject for b in found.subject) for label, found in pairs)
    assert right >= 0.85 * sum(len(article.facts) for article, _ in extracted)


def test_every_fact_stands_in_both_regimes(extracted):
    for _, result in extracted:
        for regime in ("static", "dynamic"):
            sources = {
                s for t in result.tables if t.regime == regime for row in t.sources for cell in row for s in cell
            }
            assert {(found.value.start, found.value.end) for found in result.facts} <= sources


def test_spans_count_in_the_text_as_it_was_given(pipeline):
    dirty = "😀\ufeff Бөгетті нығаи\u0306туға\r\n\r\nБиыл жол\xadға 2,8 мил\xadлиард тeңге бө\xadлінді."
    (result,) = pipeline.extract([keste.Article(dirty)])
    assert result.facts[0].value.text == "2,8 мил\xadлиард тeңге"
    assert all(dirty[span.start : span.end] == span.text for span in result.facts[0].spans())


def test_an_article_gives_the_same_alone_as_in_a_batch(pipeline, extracted):
    article, in_batch = extracted[1]
    assert list(pipeline.extract([article])) == [in_batch]


def test_names_are_tagged_in_the_same_pass():
    (linked,) = Linker(BUNDLED).link([document("Ақын Абай Құнанбайұлы Семейде оқыған.")], whole=True)
    assert [(name.text, name.kind) for name in linked.entities] == [
        ("Абай Құнанбайұлы", "person"),
        ("Семейде", "place"),
    ]


def test_one_endless_sentence_loses_no_figure():
    doc = Document(keste.Article(", ".join(f"ауданда {number} мектеп салынды" for number in range(101, 221))))
    (linked,) = Linker(BUNDLED).link([doc])
    assert [link.figure.number for link in linked.links] == list(range(101, 221))


def test_no_figures_is_an_empty_result():
    assert keste.extract("Ауылда көңілді мереке өтті.") == keste.Extraction("")


def test_an_engine_that_cannot_load_says_why(tmp_path):
    with pytest.raises(InputError, match=r"has no linker\.json"):
        Recipe(weights=tmp_path)
    with pytest.raises(InputError, match="no engine 'other'"):
        keste.extract(ROAD, engine="other")


def test_another_storys_headline_gives_no_fact_and_is_counted(pipeline):
    teasers = "Таразда 14 көпір жөнделді Ақтөбеде жаңа саябақ ашылды"
    text = f"Атырауда жиын өтті. {teasers}   Қалада 12 мектеп салынды. Жиын тарады."
    (result,) = pipeline.extract([keste.Article(text)])
    assert [(found.value.number, found.scope.text) for found in result.facts] == [(12, "Атырауда")]
    assert [(removal.text, "another story" in removal.reason) for removal in result.removed] == [("14", True)]


def test_a_figure_for_a_time_after_publication_is_a_plan(pipeline):
    (result,) = pipeline.extract([keste.Article("2030 жылы қаладағы мектеп саны – 120.", published=PUBLISHED)])
    assert result.tables[0].rows[0][2:4] == ("120 (жоспар)", "2030")
