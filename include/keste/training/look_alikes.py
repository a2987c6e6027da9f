"""Generated questions on rows whose names differ in a few letters or digits, as those of any long table do."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from keste.ask.words import skeleton
from keste.kazakh.glossary import glossary
from keste.kazakh.language import LANGUAGES
from keste.types.question import Program, Question
from keste.types.table import Table

_IN_RUSSIAN = str.maketrans("әғқңөұүһі", "агкноуухи")
_ENDINGS = ("да", "дегі", "ның", "та", "ге")
_ASKED_ROWS = 5


class _Topic(NamedTuple):
    """Each of the `questions` is on one of the columns after the first, in the three languages."""

    title: str
    columns: tuple[str, ...]
    name: str
    questions: tuple[tuple[str, ...], ...]


_TOPICS = (
    _Topic(
        "Шаруашылықтардың егіні",
        ("Шаруашылық", "Егістік, га", "Жұмысшы саны"),
        "«{}» қожалығы",
        (
            ("{} егін қанша гектар?", "Сколько гектаров засеяло хозяйство {}?", "How many hectares has {} sown?"),
            ("{} неше адам істейді?", "Сколько работников в {}?", "How many people work at the {} farm?"),
        ),
    ),
    _Topic(
        "Бекеттердегі тасымал",
        ("Бекет", "Жолаушылар", "Жүк, тонна"),
        "{}",
        (
            ("{} жолаушы саны қандай?", "Сколько пассажиров на станции {}?", "How many passengers use {}?"),
            ("{} қанша жүк тиелді?", "Какой объём грузов прошёл через {}?", "What freight did {} station handle?"),
        ),
    ),
    _Topic(
        "Білім беру ұйымдары",
        ("Мекеме", "Оқушы", "Мұғалім"),
        "{} мектебі",
        (
            ("{} қанша бала оқиды?", "Сколько детей учится в школе {}?", "How many pupils attend school {}?"),
            ("{} неше ұстаз бар?", "Сколько учителей у школы {}?", "How many teachers does {} have?"),
        ),
    ),
)


def look_alike_questions(tables: int) -> list[Question]:
    """One of the names that each table is asked about is not in it."""
    dice, parts = random.Random(0), [word for word in glossary() if len(word) <= 4]
    return [question for number in range(tables) for question in _questions(f"alike-{number}", dice, parts)]


def _questions(name: str, dice: random.Random, parts: list[str]) -> Iterator[Question]:
    topic, (absent, *names) = dice.choice(_TOPICS), _names(dice, parts)
    rows = [(topic.name.format(each), *(str(dice.randint(5, 900)) for _ in topic.questions)) for each in names]
    table = Table("dynamic", topic.title, topic.columns, tuple(rows))
    for row in (None, *dice.sample(range(len(names)), min(_ASKED_ROWS, len(names)))):
        column, own = dice.randrange(len(topic.questions)), absent if row is None else names[row]
        program = Program("none") if row is None else Program("cell", ((row, column + 1),))
        answer, group = None if row is None else rows[row][column + 1], f"{name}-{row}"
        for lang, wording, spelt in zip(LANGUAGES, topic.questions[column], _spellings(own, dice), strict=True):
            yield Question(f"{group}-{lang}", wording.format(spelt), table, answer, None, lang, None, group, program)


def _names(dice: random.Random, parts: list[str]) -> list[str]:
    if dice.random() < 0.2:
        start = dice.randint(1, 400)
        return [f"№{number}" for number in dice.sample(range(start, start + 20), 12)]
    starts, middles, ends = (dice.sample(parts, count) for count in (2, 2, 4))
    names = {skeleton(name): name for a in starts for b in middles for c in ends if (name := (a + b + c).title())}
    return dice.sample(list(names.values()), min(len(names), dice.randint(8, 16)))


def _spellings(name: str, dice: random.Random) -> tuple[str, ...]:
    if name[-1].isdigit():
        return (name,) * len(LANGUAGES)
    return (
        name + dice.choice(_ENDINGS),
        name.lower().translate(_IN_RUSSIAN).title(),
        skeleton(name).replace("ч", "ch").title(),
    )
