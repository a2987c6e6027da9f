import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.kazakh.sentences import find_teasers, split_sentences, split_words


@pytest.mark.parametrize(
    "marked",
    [
        "Жол салынды. |Көпір ашылды.",
        "Жол салынды.|Көпір ашылды.|340 үй қосылды.",
        "Жол салынды.|– Бұл жақсы, – деді әкім.",
        "Жиынды Қ.Қ. Бастық ашты.",
        "2022 ж. 55 мың көшет егілді.",
        "Сәбіз, пияз, т.б. көкөніс келді.",
        "Құны 5 млн. АҚШ доллары болды.",
        "Саны – 1,2 млн. |Теңге нығайды.",
        "Өсім 23.4 пайыз, күні 12.04.2024 еді.",
        "«Алға! Бірге» қоры ашылды.",
        "«Жұмыс бітті ме?» – деп сұрады.",
        "Әкім: «Біз бұл жұмысты келесі жылдың соңына дейін бітіреміз.» |Жиын тарады.",
        "1. Мектеп салынды.",
        "Бірінші жол\n|екінші жол",
        "Бағасы 50 мың теңге|Биыл мал қымбат.",
        "ҚазМұнайГаз есеп берді.",
        "Басқа мақаланың тақырыбы   |Мақала жалғасады.",
    ],
)
def test_boundaries(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [part.strip() for part in marked.split("|")]


@given(st.text('аәБҚж1.!?…«»"– \n-,)'))
def test_no_character_is_lost_or_doubled(text):
    sentences = split_sentences(text)
    words = [text[start:end] for sentence in sentences for start, end in split_words(text, *sentence)]
    assert "".join("".join(words).split()) == "".join(text.split())
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in sentences)


@pytest.mark.parametrize(
    "text", ["Алматы – 5   Астана – 7   Тараз – 9", "Жол салынды. Көпір ашылды. Тараз – 9   \nСоңы."]
)
def test_a_list_with_wide_gaps_is_no_teaser(text):
    assert find_teasers(text, split_sentences(text)) == set()


@pytest.mark.parametrize("own", ["Өңірлер бойынша: Тараз – 9 / 4 Орал – 7 / 2", "(Құны 5 млн теңгеге дейін)"])
def test_a_teaser_takes_nothing_of_the_list_or_aside_that_it_is_glued_to(own):
    text = f"Жол салынды. Көпір ашылды. Үй берілді. {own} Әкім 3 ауылды аралады   Жұмыс бітті."
    sentences = split_sentences(text)
    assert [text[slice(*sentences[at])] for at in find_teasers(text, sentences)] == ["Әкім 3 ауылды аралады"]
