from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.kazakh.grammar import find_figures

ONES = ["", "бір", "екі", "үш", "төрт", "бес", "алты", "жеті", "сегіз", "тоғыз"]
TENS = ["", "он", "жиырма", "отыз", "қырық", "елу", "алпыс", "жетпіс", "сексен", "тоқсан"]


def in_words(number):
    parts = []
    for scale, name in ((10**9, "миллиард"), (10**6, "миллион"), (1000, "мың"), (1, "")):
        if group := number // scale % 1000:
            parts += [ONES[group // 100], "жүз" if group >= 100 else "", TENS[group // 10 % 10], ONES[group % 10], name]
    return " ".join(filter(None, parts))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("8,2 млн теңге", [(8_200_000, "KZT")]),
        ("1.204.300 кітап", [(1_204_300, "count")]),
        ("5 млн 244,9 мың теңге", [(5_244_900, "KZT")]),
        ("мың жарым гектар", [(1500, "ha")]),
        ("екі жарым миллиард доллар", [(2_500_000_000, "USD")]),
        ("5 мың үш бөлмелі пәтер", [(5000, "count"), (3, "count")]),
        ("3,5 мың бірлік", [(3500, "count")]),
        ("2 мыңнан астам гектар", [(2000, "ha")]),
        ("15нысан ашылды", [(15, "count")]),
        ("секундына 18 метрге жетеді", [(18, "other")]),
        ("жиырма бесінші орында", [(25, "rank")]),
        ("500-ден 2 мыңға дейін өсті", [(500, "count"), (2000, "count")]),
        ("Арпа 12, бидай 30 мың тонна болды", [(12_000, "t"), (30_000, "t")]),
        ("Батыста 20 пайыз, шығыста – 15.", [(20, "%"), (15, "%")]),
        ("Науқас саны 50, оның 20%-ы жазылды", [(50, "count"), (20, "%")]),
        ("Айырма −2,5 млрд доллар", [(-2_500_000_000, "USD")]),
        ("Сауда сальдосы -3 млн доллар, қарыз – 4 млн доллар", [(-3_000_000, "USD"), (4_000_000, "USD")]),
        ("$ 25 млрд және 1,2 млрд АҚШ долл.", [(25_000_000_000, "USD"), (1_200_000_000, "USD")]),
        ("40 млрд теңге, оның 15 миллиарды жолға", [(40_000_000_000, "KZT"), (15_000_000_000, "KZT")]),
        ("250.000 теңге; 1,234.5 млн доллар", [(250_000, "KZT"), (1_234_500_000, "USD")]),
        ("20 мың 5 қабатты үй", [(20_000, "count"), (5, "count")]),
        ("Алматыда-120, Астанада-95 мектеп", [(120, "count"), (95, "count")]),
        ("8,4%-дан 8,9%-ға дейін жеделдеді", [(Decimal("8.4"), "%"), (Decimal("8.9"), "%")]),
        ("Табыстың төрттен бір бөлігі, халықтың бестен екісі", [(25, "%"), (40, "%")]),
        ("500 (бес жүз) теңге 6 айсыз берілмейді", [(500, "KZT"), (6, "month")]),
        (
            "Шағым азайды (90-нан 40-қа дейін), өтініш өсті (12-ден 30-ға дейін)",
            [(n, "count") for n in (90, 40, 12, 30)],
        ),
        ("COVID – 19 кезінде он мыңдаған адам 43.2° с.ш. бойында", []),
        ("Жиырма бесінші мектеп 24/7 ашық", []),
        ("Оның онда бірге жүзінде алтын бар", []),
        ("Сағат 10:00-де 5-сынып оқушысы, 7 жасар бала келді", []),
        ("2019-2020 оқу жылында, 3 айда", []),
    ],
)
def test_numbers_and_units(sentence, expected):
    assert [(figure.number, figure.unit) for figure in find_figures(sentence)] == expected


@pytest.mark.parametrize(
    ("sentence", "bound"),
    [
        ("9 мыңнан астам отбасы", "over"),
        ("кемінде 5 адам", "over"),
        ("30 пайыздан кем емес", "over"),
        ("5 адамнан аспайды", "under"),
        ("4 пайызға да жетпейді", "under"),
        ("10 млн теңгеге дейін несие беріледі", "under"),
        ("50 пайызға дейін төмендеді", None),
        ("5 млрд теңгеден асқан жоқ", "under"),
        ("50 пайыздан төмен түскен жоқ", "over"),
        ("5 млн теңгеге дейін беріледі, бұл бизнестің өсуіне сеп", "under"),
        ("200-ге жуық", "about"),
        ("14 мыңдай бала", "about"),
        ("шамамен 7 тонна", "about"),
    ],
)
def test_bounds(sentence, bound):
    assert [figure.bound for figure in find_figures(sentence)] == [bound]


@pytest.mark.parametrize(
    ("sentence", "low", "high", "label"),
    [
        ("350–420 мың теңгеге", 350_000, 420_000, "350–420 мың теңге"),
        ("212 мың теңгеден 850 мың теңгеге дейін төленді", 212_000, 850_000, "212–850 мың теңге"),
        ("10%-15% аралығында", 10, 15, "10–15%"),
        ("800 мыңнан 2 млн теңгеге дейін", 800_000, 2_000_000, "800 мың–2 млн теңге"),
    ],
)
def test_ranges(sentence, low, high, label):
    assert [(f.number, f.high, f.bound, f.label) for f in find_figures(sentence)] == [(low, high, None, label)]


def test_a_label_shows_a_borrowed_unit():
    assert [f.label for f in find_figures("Жолға 4,2, суға 1,9 млрд теңге")] == ["4,2 млрд теңге", "1,9 млрд теңге"]


@given(st.integers(1, 10**12 - 1))
def test_any_number_in_words(number):
    assert [figure.number for figure in find_figures(f"Барлығы {in_words(number)} теңге")] == [number]


@given(
    st.integers(0, 10**9),
    st.text("0123456789", max_size=3).filter(lambda fraction: fraction != "000"),
    st.sampled_from(",."),
    st.sampled_from(["", " "]),
    st.sampled_from([("", 1), ("мың", 10**3), ("млн", 10**6), ("миллиард", 10**9)]),
)
def test_any_number_in_digits_is_exact(whole, fraction, mark, separator, scale):
    digits = f"{whole:,}".replace(",", separator) + (mark + fraction if fraction else "")
    written = " ".join(filter(None, [digits, scale[0], "теңгеге"]))
    (figure,) = find_figures(f"Құны {written} жетті")
    assert figure.number == Decimal(f"{whole}.{fraction}0") * scale[1]
    assert (figure.start, figure.end) == (5, 5 + len(written))


PIECES = [
    "1",
    "20",
    "2024",
    "٣",
    "²",
    ",",
    ".",
    "-",
    "–",
    "+",
    " ",
    "%",
    "$",
    "мың",
    "жарым",
    "жарты",
    "он",
    "жүз",
    "ден",
    "ға",
    "дейін",
    "орын",
    "ай",
    "млн",
    "минус",
    "іі",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_figures_never_overlap_or_run_backwards(text):
    position = 0
    for figure in find_figures(text):
        assert position <= figure.start < figure.end <= len(text)
        assert figure.high is None or figure.number < figure.high
        position = figure.end
