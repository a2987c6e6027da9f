import pytest

from keste.kazakh.change import direction_of, status_of
from keste.kazakh.forms import dictionary_form, stem


@pytest.mark.parametrize(
    ("phrase", "form"),
    [
        ("Атырау облысында", "Атырау облысы"),
        ("Қызылордада", "Қызылорда"),
        ("Қызылорданың", "Қызылорда"),
        ("Қазақстанда", "Қазақстан"),
        ("Шымкентте", "Шымкент"),
        ("Алматының", "Алматы"),
        ("«Самал Агро» ЖШС-нің", "«Самал Агро» ЖШС"),
        ("«Самал»-ға", "«Самал»"),
        ("жол жөндеуге", "жол жөндеу"),
        ("«Самалдың»", "«Самал»"),
        ("жобаны", "жоба"),
        ("тұрғынға", "тұрғын"),
        ("жұмыс орнын", "жұмыс орны"),
        ("үйді", "үй"),
        ("жалақыны", "жалақы"),
    ],
)
def test_case_endings_go(phrase, form):
    assert dictionary_form(phrase) == form


@pytest.mark.parametrize(
    "name",
    [
        "Қызылорда",
        "Қарағанды",
        "Өскемен",
        "Алматы",
        "Мерке",
        "Қазақстан",
        "Түркістан",
        "Канада",
        "Арал ауданы",
        "халық саны",
        "сауда",
        "орын",
        "Нұр-Сұлтан",
    ],
)
def test_whole_words_stay_whole(name):
    assert dictionary_form(name) == name


def test_the_article_shows_that_an_unknown_name_is_whole():
    assert dictionary_form("Желкенді", "Желкенді қаласы. Желкендіде порт бар.") == "Желкенді"


@pytest.mark.parametrize(
    "forms",
    [
        "мектеп мектептерге мектебі Мектептің",
        "орын орны орындарына",
        "қала қаласында қалалардың",
        "бала балаларға баланы",
        "су суға суы",
        "үй үйі үйлерде",
        "ет еті етті",
        "автомобиль автомобилі",
        "облыс облысында облыстарда",
        "жалақы жалақысы жалақыға",
        "пәтер пәтерлерді",
        "аудан ауданында аудандарда",
    ],
)
def test_all_forms_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(("phrase", "way"), [("өсіп", "up"), ("екі есе аз", "down"), ("азамат", None), ("жетті", None)])
def test_direction(phrase, way):
    assert direction_of(phrase) == way


@pytest.mark.parametrize(
    ("event", "status"),
    [
        ("салынбақ", "planned"),
        ("ашылатын болады", "planned"),
        ("өсуі мүмкін", "conditional"),
        ("жұмыс істейді", None),
        ("көмек", None),
    ],
)
def test_status(event, status):
    assert status_of(event) == status
