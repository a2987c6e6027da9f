import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.kazakh.grammar import find_figures
from keste.kazakh.inflection import inflected, possessed
from keste.kazakh.language import language_of


@pytest.mark.parametrize(
    ("phrase", "endings"),
    [
        ("40", "-қа -тан -та"),
        ("10", "-ға -нан -да"),
        ("500", "-ге -ден -де"),
        ("19 314", "-ке -тен -те"),
        ("20 000", "-ға -нан -да"),
        ("2,5", "-ке -тен -те"),
        ("1,7%", "-ға -дан -да"),
        ("5 млн", "-ға -нан -да"),
        ("3 млрд", "-қа -тан -та"),
        ("960 млн теңге", "ге ден де"),
        ("7 млн АҚШ доллары", "на нан нда"),
        ("Атырау облысы", "на нан нда"),
        ("Алматы", "ға дан да"),
        ("Шымкент", "ке тен те"),
        ("Қазақстан", "ға нан да"),
        ("Ресей", "ге ден де"),
        ("АҚШ", "-қа -тан -та"),
    ],
)
def test_the_ending_goes_by_the_sound(phrase, endings):
    assert [inflected(phrase, case) for case in ("dative", "ablative", "locative")] == [
        phrase + e for e in endings.split()
    ]


@given(st.integers(2100, 10**12))
def test_the_grammar_reads_an_inflected_number(number):
    (figure,) = find_figures(f"Саны {inflected(str(number), 'dative')} жетті.")
    assert figure.number == number


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Аудан Саны Абай", "kk"),
        ("Товар Цена Хлеб Молоко", "ru"),
        ("Регион Население Ақтөбе город и сёла", "ru"),
        ("Region Атырау Population", "en"),
    ],
)
def test_the_language_of_a_table(text, language):
    assert language_of(text) == language


def test_the_possessive():
    assert [possessed(noun) for noun in ("құн", "көлем", "шек", "сома", "саны")] == [
        "құны",
        "көлемі",
        "шегі",
        "сомасы",
        "саны",
    ]
