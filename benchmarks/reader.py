"""The bundled reader's accuracy and speed. With `--train FOLDER`, a new one is trained as it was, and measured."""

import random
import re
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.questions import development, scores, wiki
from keste.ask.reader.config import BUNDLED
from keste.ask.reader.reader import EncoderReader
from keste.extraction.tables.sheet import Sheet
from keste.training.look_alikes import look_alike_questions
from keste.training.loop import Watch
from keste.training.reader import ReaderRecipe, train_reader
from keste.training.written_questions import held_out_questions, training_questions
from keste.types.table import Table

SYLLABLES = re.findall(r"\w+", "ақ бай сары көл тау жар су құм бел төбе ой қара шын ағаш өзен тас ор жол")


def villages(count, first=0):
    names = (
        "".join(SYLLABLES[at // 18**place % 18] for place in range(3)).title() for at in range(first, first + count)
    )
    rows = [
        (f"{name} ауылы", f"{100 + at * 37 % 9001} адам", f"{at % 7 + 1}", f"{at % 90 + 5} млн теңге")
        for at, name in enumerate(names)
    ]
    return Sheet(Table("dynamic", "Ауданның ауылдары", ("Ауыл", "Халық саны", "Мектеп саны", "Бюджет"), tuple(rows)))


def train(folder):
    recipe = ReaderRecipe()
    learned = training_questions() + look_alike_questions(300) + wiki("train", 5000, most_cells=90)
    train_reader(learned, folder, replace(recipe, adapter=replace(recipe.adapter, epochs=1)), Watch())


def timed(reader, question, sheet):
    start = time.perf_counter()
    (answer,) = reader.answer([(question, sheet)])
    return time.perf_counter() - start, answer


folder = Path(sys.argv[2]) if "--train" in sys.argv else BUNDLED
if "--train" in sys.argv:
    train(folder)
reader = EncoderReader(folder)
for name, questions in (
    ("held out", held_out_questions()),
    ("development", development()),
    ("wiki", wiki("test", 1000)),
):
    print(f"{name}, {len(questions)}: {scores(reader, questions)}", flush=True)
seconds = [timed(reader, "Which village has the largest budget?", villages(20, 20 * at))[0] for at in range(20)]
print(f"a new table of 20 rows: {1000 * median(seconds):.0f} ms, and at most {1000 * max(seconds):.0f}")
for rows in (500, 5000):
    sheet = villages(rows)
    seconds, answer = timed(reader, "Сколько всего школ?", sheet)
    print(f"{rows} rows: {seconds:.1f} s; their sum is {answer.number}, of {sum(int(r[2]) for r in sheet.table.rows)}")
    asked = [
        (wording.format(sheet[row, 0].split()[0]), sheet[row, column])
        for row in random.Random(0).sample(range(rows), 10)
        for wording, column in (("{}да қанша адам тұрады?", 1), ("Какой бюджет у села {}?", 3))
    ]
    answers = reader.answer([(question, sheet) for question, _ in asked])
    right = sum(answer.answer == cell for answer, (_, cell) in zip(answers, asked, strict=True))
    print(f"  among its look-alike names, {right} of {len(asked)} lookups are right")
