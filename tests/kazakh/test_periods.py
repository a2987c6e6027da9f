import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.kazakh import lexicon
from keste.kazakh.periods import find_periods, to_iso
from keste.types.fact import ISO_PERIOD
from tests.builders import PUBLISHED

MONTHS = lexicon.load("time")["months"]
DAYS = st.dates(date(1950, 1, 1), date(2090, 1, 1))


@pytest.mark.parametrize(
    ("phrase", "iso"),
    [
        ("Биыл", "2024"),
        ("өткен жылдың қорытындысы бойынша", "2023"),
        ("2020-2025 жылдарға", "2020/2025"),
        ("былтыр 9 айда", "2023-01/2023-09"),
        ("алты айдың қорытындысы бойынша", "2024-01/2024-06"),
        ("2023 жылғы II тоқсанда", "2023-Q2"),
        ("бірінші жартыжылдықта", "2024-H1"),
        ("желтоқсанда", "2023-12"),
        ("шілденің 5-інен бастап", "2024-07-05"),
        ("13-16 шілде аралығында", "2024-07-13/2024-07-16"),
        ("2019 жылдың қазанынан 2020 жылдың маусымына дейін", "2019-10/2020-06"),
        ("қараша-ақпан айларында", "2023-11/2024-02"),
        ("жыл басынан бері", "2024-01/2024-09"),
        ("өткен айда", "2024-08"),
        ("өткен тоқсанда", "2024-Q2"),
        ("өткен аптада", "2024-09-09/2024-09-15"),
        ("он жыл бұрын", "2014"),
        ("қазіргі таңда", "2024-09"),
        ("соңғы үш айда", None),
        ("І-ІІІ тоқсанда", "2024-Q1/2024-Q3"),
        ("мамырдың бірінші жартысында", "2024-05"),
        ("2021-25 жж.", "2021/2025"),
        ("2022 жылмен салыстырғанда 2023 жылы", "2023"),
        ("жылыту маусымында", None),
        ("өткен 3 айда", None),
        ("жыл сайын", None),
        ("31 ақпанда", None),
        ("пандемия кезінде", None),
    ],
)
def test_iso(phrase, iso):
    assert to_iso(phrase, PUBLISHED) == iso


def test_a_plan_looks_ahead():
    assert to_iso("наурызда", PUBLISHED, future=True) == "2025-03"


def test_a_year_named_earlier_wins_over_the_publication_date():
    assert to_iso("наурызда", PUBLISHED, year=2019) == "2019-03"


@pytest.mark.parametrize(
    "phrase", ["биыл", "кеше", "наурызда", "өткен айда", "биыл 7 айда", "жыл басынан бері", "қазір"]
)
def test_without_a_date_nothing_is_guessed(phrase):
    assert to_iso(phrase, None) is None


@given(DAYS)
def test_any_full_date(day):
    for phrase in (f"{day.year} жылғы {day.day} {MONTHS[day.month - 1]}да", f"{day:%d.%m.%Y}"):
        assert to_iso(phrase, None) == day.isoformat()
        assert find_periods(phrase)[-1][1] == len(phrase)


@given(DAYS, st.integers(1, 12))
def test_a_reported_month_is_within_the_past_year(published, month):
    year, found = map(int, to_iso(f"{MONTHS[month - 1]} айында", published).split("-"))
    assert found == month
    assert 0 <= (published.year - year) * 12 + published.month - month < 12


WORDS = [
    "2020",
    "31",
    "5",
    "жылғы",
    "биыл",
    "өткен",
    "ай",
    "айда",
    "тоқсанда",
    "ііі",
    "ақпан",
    "-",
    "соңғы",
    "жартыжылдық",
    "3ші",
]


@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), st.none() | DAYS)
def test_any_phrase_gives_iso_or_nothing(phrase, published):
    iso = to_iso(phrase, published)
    assert iso is None or re.fullmatch(ISO_PERIOD, iso)
