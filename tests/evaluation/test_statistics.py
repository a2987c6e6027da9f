import numpy as np
import pytest
from scipy import stats

from keste.evaluation.statistics import differences, estimate, fleiss_kappa, holm, verdict
from keste.evaluation.summary import compared

NOISE = np.random.default_rng(7).normal(0, 0.1, 200)


def records(**columns):
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def compare(**gains):
    return differences(
        records(**{name: np.zeros(len(each)) for name, each in gains.items()}), records(**gains), list(gains)
    )


def test_the_interval_and_p_agree_with_students_t_on_normal_data():
    gains = NOISE - NOISE.mean() + 0.012
    reference = stats.ttest_1samp(gains, 0)
    assert estimate(gains).interval == pytest.approx(reference.confidence_interval(), abs=0.001)
    assert compare(coverage=gains)["coverage"].p == pytest.approx(reference.pvalue, abs=0.01)


def test_p_is_equation_26():
    gains = NOISE[:50]
    resampled = stats.bootstrap(
        (gains - gains.mean(),), np.mean, n_resamples=10_000, batch=250, method="percentile", rng=42
    )
    as_extreme = (abs(resampled.bootstrap_distribution) >= abs(gains.mean())).sum()
    assert compare(coverage=gains)["coverage"].p == (1 + as_extreme) / 10_001


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ({"coverage": [0.1] * 40}, "better"),
        ({"coverage": [0.0] * 40}, "no clear difference"),
        ({"coverage": NOISE - NOISE.mean()}, "no clear difference"),
        ({"coverage": [0.2] * 40, "accuracy": [-0.05] * 40}, "worse"),
        ({"coverage": [0.1] * 29}, "too few articles to tell"),
        ({"coverage": [0.1]}, "too few articles to tell"),
    ],
)
def test_verdicts(gains, expected):
    assert verdict(compare(**gains)) == expected


def test_a_gain_on_every_record_has_the_least_p():
    assert compare(coverage=[0.1] * 40)["coverage"].p == 1 / 10_001


def test_inventing_facts_where_there_were_none_is_a_loss():
    assert verdict(differences([{}] * 40, [{"precision": 0}] * 40, ["coverage", "precision"])) == "worse"


def test_holm_is_equation_27():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_fleiss_kappa():
    # Two raters agree on 3 of 4 items, and give "yes" 5 times in 8: chance agreement is 34/64.
    assert fleiss_kappa([["yes", "yes"], ["yes", "yes"], ["no", "no"], ["yes", "no"]]) == pytest.approx(
        (0.75 - 34 / 64) / (1 - 34 / 64)
    )
    assert fleiss_kappa([[1, 1], [1, 1]]) is None


def test_the_means_of_a_comparison_agree_with_its_difference():
    found = compared([{"accuracy": 0.5}, {"other": 1}], [{"accuracy": 0.5}, {"accuracy": 0}], ["accuracy"])
    assert (found.first["accuracy"].mean, found.second["accuracy"].mean, found.differences["accuracy"].change.mean) == (
        0.75,
        0.25,
        -0.5,
    )
