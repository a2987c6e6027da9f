import pytest

from keste.extraction.currency import implied_currency
from tests.builders import document, quote

BEFORE = "Қалада жалақы 250 мың теңге болды. "


@pytest.mark.parametrize(
    ("text", "subject", "expected"),
    [
        (BEFORE + "Пәтер жалдау бағасы 90 мыңнан басталады.", "бағасы", "KZT"),
        ("Билет 40 доллар тұрады. Ал көліктің құны 12 мыңға жетті.", "құны", "USD"),
        (BEFORE + "Жалақы 90 мың адамға берілді.", "Жалақы", None),
        (BEFORE + "Тұрғындар саны 90 мыңға жетті.", "саны", None),
        ("Пәтер жалдау бағасы 90 мыңнан басталады.", "бағасы", None),
    ],
)
def test_a_bare_price_takes_the_currency_of_the_sums_nearby(text, subject, expected):
    doc = document(text)
    assert implied_currency(doc, doc.figures[-1], [quote(text, subject)], None) == expected
