import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.kazakh.cleaning import clean
from keste.kazakh.language import is_kazakh

DIRTY = st.text(st.sampled_from("аеиқң aepxİ1,.«“—\r\n\t\xa0\xad\u200b\u0306\u0301\ufeff😀") | st.characters())


@pytest.mark.parametrize(
    ("dirty", "cleaned"),
    [
        ("“Самал” ≪Агро≫", '"Самал" «Агро»'),
        ("5\u20117 — 8\u00a0000", "5-7 – 8 000"),
        ("мил\xadли\u200bард", "миллиард"),
        ("паи\u0306ыз", "пайыз"),
        ("бала\u0301лар", "балалар"),
        ("млpд тeңгe əкiм", "млрд теңге әкім"),
        ("OPEC пен Kaspiдің", "OPEC пен Kaspiдің"),
        ("бір\r\nекі", "бір\nекі"),
    ],
)
def test_cleaning(dirty, cleaned):
    assert clean(dirty).text == cleaned


def test_a_cleaned_word_maps_to_the_whole_dirty_one():
    cleaned = clean("\ufeff😀 ми\xadл\xadлион паи\u0306")
    assert cleaned.original[slice(*cleaned.to_original(2, 9))] == "ми\xadл\xadлион"
    assert cleaned.original[slice(*cleaned.to_original(10, 13))] == "паи\u0306"


@given(DIRTY, st.data())
def test_offsets_go_there_and_back(dirty, data):
    cleaned = clean(dirty + "я")
    start = data.draw(st.integers(0, len(cleaned.text) - 1))
    end = data.draw(st.integers(start + 1, len(cleaned.text)))
    assert cleaned.to_clean(*cleaned.to_original(start, end)) == (start, end)
    assert len(cleaned.text.lower()) == len(cleaned.text) == len(cleaned.starts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Алматыда 5 мектеп бар.", True),
        ("Облыста жаңа ауруханалар салынып, тұрғындарға қызмет көрсете бастады. " * 5, True),
        ("Былтыр ауа +25°С-қа жетті.", True),
        ("Былтыр 210 грант берілді.", True),
        ("Облыс әкімі Ресей делегациясымен келіссөз жүргізді, деп хабарлайды тілші. " * 4, True),
        ("У Львові відкрили п'ять нових шкіл, і їх відвідує тисяча дітей. " * 4, False),
        ("В Алматы построили 5 школ.", False),
        ("Компания «ҚазМұнайГаз» увеличила добычу нефти, сообщили представители холдинга журналистам. " * 5, False),
        ("Five schools were built in Almaty.", False),
        ("Ўзбекистонда бешта янги мактаб қурилди.", False),
        ("Кыргызстанда быйыл жаңы мектептер курулуп, окуучулар үчүн шарттар түзүлдү. " * 4, False),
        ("12 345", False),
    ],
)
def test_language(text, expected):
    assert is_kazakh(text) is expected
