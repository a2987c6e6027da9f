import json
import shutil
from dataclasses import replace

import pytest

from keste import sample
from keste.extraction.linker.config import BUNDLED
from keste.formats.labels import read_labelled
from keste.types.fact import read_confidence
from keste.workflows.extract import extract_each
from keste.workflows.train.calibration import calibrate


@pytest.fixture(scope="module")
def articles():
    return read_labelled([sample.PATH])[:8]


def test_only_the_surest_rows_stay_in_the_facts_and_in_the_tables(pipeline, articles):
    (whole,) = extract_each(pipeline, articles[:1])
    least = max(fact.confidence for fact in whole.extraction.facts)
    (surest,) = extract_each(pipeline, articles[:1], least)
    assert len(surest.extraction.facts) == len(surest.extraction.tables[0].rows) < len(whole.extraction.facts)
    assert {fact.confidence for fact in surest.extraction.facts} == {least}


def test_labels_that_disagree_with_the_linker_lower_its_confidence(articles, tmp_path):
    def calibration():
        bias, *weights = json.loads((tmp_path / "linker.json").read_text())["calibration"]
        return bias + 5 * sum(weights)

    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    before = calibration()
    calibrate(tmp_path, articles[:1])
    assert calibration() == before
    calibrate(tmp_path, [replace(article, facts=article.facts[::2]) for article in articles])
    assert calibration() < before - 1


def test_a_confidence_as_people_type_it():
    assert {read_confidence(text) for text in ("0.9", "0,9", " 90% ", ".9")} == {0.9}
    with pytest.raises(ValueError, match="between 0 and 1"):
        read_confidence("90")
