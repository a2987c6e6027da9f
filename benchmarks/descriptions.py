"""The default describer, and its check: against planted errors, and against people. `--show N` prints some."""

import csv
import random
import re
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

from sklearn.metrics import cohen_kappa_score

from benchmarks import shared_file
from benchmarks.tata import development, tata
from keste.describe.checking import NO_FIGURE, Checker
from keste.describe.describer import describe_sheet
from keste.describe.outline import Outline
from keste.describe.phrases import Phrases
from keste.evaluation.descriptions import chrf, score_description
from keste.extraction.tables.sheet import Sheet

OPPOSITES = [
    ("increased", "decreased"),
    ("вырос", "снизился"),
    ("өсті", "төмендеді"),
    ("a low of", "a high of"),
    ("жоғары", "төмен"),
]
dice = random.Random(42)


def planted(item, sheet, sentence):
    """A changed figure and swapped rows are made in the table, so that the sentence stays as it was written."""
    figures, rows = Outline(sheet).figures, [list(row) for row in item.table.rows]
    row, column = cell = dice.choice(sentence.cells)
    shown = Phrases(Outline(sheet)).figure(cell)
    if digits := re.search(r"\d", shown):
        changed = shown.replace(digits[0], str((int(digits[0]) + dice.randint(1, 7)) % 9 + 1), 1)
        text = re.sub(rf"(?<![\d.,«“-]){re.escape(shown)}(?!\d)", changed, sentence.text, count=1)
        if text != sentence.text:
            yield "a changed figure", sheet, text
    if others := [c for c in figures if c[1] == column and figures[c].number != figures[cell].number]:
        other = dice.choice(others)[0]
        rows[row][column], rows[other][column] = rows[other][column], rows[row][column]
        yield "swapped rows", Sheet(replace(item.table, rows=tuple(map(tuple, rows))), item.lang), sentence.text
    for pair in OPPOSITES:
        for one, other in (pair, pair[::-1]):
            if len(sentence.cells) == 2 and re.search(
                rf"(?:{one} (?:from|с|\d|көрсеткіш –)|дейін {one}\b)", sentence.text
            ):
                yield "a reversed direction", sheet, sentence.text.replace(one, other)


def measure(name, items):
    sheets, start = [Sheet(item.table, item.lang) for item in items], time.perf_counter()
    made = list(map(describe_sheet, sheets))
    rate = len(items) / (time.perf_counter() - start)
    silent = [
        item.id
        for item, sheet, own in zip(items, sheets, made, strict=True)
        if Outline(sheet).figures and not own.sentences
    ]
    figureless = sum(not Outline(sheet).figures for sheet in sheets)
    print(f"{name}: {len(items)} tables, {rate:.0f} a second; {figureless} with no figure; silent: {silent}")
    if items[0].references:
        scores = list(map(score_description, items, made))
        alone = fmean(chrf(item.table.title.replace(" |", "."), *item.references) for item in items)
        print(
            "  " + ", ".join(f"{key} {fmean(own[key] for own in scores):.3f}" for key in ("chrf", "bleu")),
            f"(title and unit alone: chrf {alone:.3f})",
        )
    caught = defaultdict(list)
    for item, sheet, own in zip(items, sheets, made, strict=True):
        for kind, table, text in (each for sentence in own.sentences for each in planted(item, sheet, sentence)):
            caught[kind].append(bool(Checker(Outline(table)).check(text).fault))
    print("  caught:", "; ".join(f"{kind} {sum(own)} of {len(own)}" for kind, own in caught.items()))
    for own in dice.sample(made, int(sys.argv[2])) if "--show" in sys.argv else ():
        print("   ", own.text)


def against_people():
    """On the English outputs that people could understand."""
    tables = {item.id: Checker(Outline(Sheet(item.table))) for split in ("dev", "test") for item in tata(split, "en")}
    with shared_file("tata/all_human_annotations.csv").open(encoding="utf-8") as file:
        rated = [row for row in csv.DictReader(file) if row["id"] in tables and row["attributable"]]
    verdicts = [(row["attributable"] == "1.0", tables[row["id"]].check(row["output"]).fault) for row in rated]
    for name, own in (("all", verdicts), ("with a figure", [each for each in verdicts if each[1] != NO_FIGURE])):
        people, ours = [each[0] for each in own], [not each[1] for each in own]
        agreed = fmean(one == other for one, other in zip(people, ours, strict=True))
        print(
            f"people, {name}: agreement {agreed:.3f}, κ {cohen_kappa_score(people, ours):.3f} on {len(own)};", end=" "
        )
        print("(people, check):", dict(Counter(zip(people, ours, strict=True))))


for name, items in (("Kazakh", development()), ("English", tata("test", "en")), ("Russian", tata("ru", "ru"))):
    measure(name, items)
against_people()
