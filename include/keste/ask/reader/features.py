"""What the reader is told of a table and of its questions.

Each distinct text is encoded alone and once, so a table has no limit of length, and its questions share its cost.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from keste.ask.selections import named_amount
from keste.ask.words import MATCHES, WORD, asking_keys, match_keys
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.cleaning import clean
from keste.kazakh.glossary import gloss_key, translations
from keste.kazakh.lists import CURRENCIES

MOST_WORDS = 96  # of one text: enough of a cell to find it by
CELL_FEATURES, COMPARISONS = 21, 3
_IS_FILLED = 6  # its place among a cell's features
SPELLINGS, _KEYS = 2**14, 12
_NOT_A_YEAR = re.compile(r"(?!(?:19|20)\d\d$|\d+:\d\d$)\d.*")

Tokenize = Callable[[str], tuple[int, ...]]


@dataclass(frozen=True)
class Texts:
    """The `words` of several texts in one row. `owners` has each word's text, and `pieces` each token's word."""

    words: list[str]
    windows: list[tuple[int, ...]]
    owners: Tensor
    pieces: Tensor
    spellings: Tensor


@dataclass(frozen=True)
class TableView:
    """`grid` has the number of each cell's text, with the header as its first row. The title is text 0."""

    sheet: Sheet
    texts: Texts
    grid: Tensor
    features: Tensor
    rarity: Tensor

    @property
    def is_filled(self) -> Tensor:
        return self.features[..., _IS_FILLED] > 0


@dataclass(frozen=True)
class View:
    """`matches` is by word of a question, word of the table, and way. `comparisons` is by question and cell."""

    table: TableView
    questions: Texts
    matches: Tensor
    comparisons: Tensor


def view_table(sheet: Sheet, tokenize: Tokenize) -> TableView:
    numbers = {sheet.table.title or "": 0}
    grid = [
        [numbers.setdefault(text, len(numbers)) for text in row] for row in (sheet.table.columns, *sheet.table.rows)
    ]
    texts, uses = view_texts(list(numbers), tokenize), Counter(number for row in grid for number in row)
    holders: Counter[str] = Counter()
    for word, owner in zip(texts.words, texts.owners.tolist(), strict=True):
        holders[word.lower()] += uses[owner] or 1
    rarity = torch.tensor([1 / holders[word.lower()] for word in texts.words])
    return TableView(sheet, texts, torch.tensor(grid), _cell_features(sheet), rarity)


def view_questions(table: TableView, questions: Sequence[str], tokenize: Tokenize) -> View:
    texts, places = view_texts(questions, tokenize), defaultdict(list)
    for at, word in enumerate(table.texts.words):
        for way, keys in enumerate(match_keys(word)):
            for key in keys:
                places[way, key].append(at)
    matches = np.zeros((len(texts.words), len(table.texts.words), MATCHES), dtype=bool)
    for at, word in enumerate(texts.words):
        for way, keys in enumerate(asking_keys(word)):
            matches[at, [place for key in keys for place in places.get((way, key), ())], way] = True
    comparisons = torch.stack([_comparisons(table, question) for question in questions])
    return View(table, texts, torch.from_numpy(matches), comparisons)


def view_texts(texts: Sequence[str], tokenize: Tokenize) -> Texts:
    """The encoder sees every amount as the same one. Their sizes are for code to compare."""
    words: list[str] = []
    windows, owners, pieces = [], [], []
    for number, text in enumerate(texts):
        own = WORD.findall(clean(text).text)[:MOST_WORDS] or ["-"]
        tokens = [tokenize("10" if _NOT_A_YEAR.match(word) else word)[:6] for word in own]
        windows.append(tuple(token for word in tokens for token in word))
        pieces += [len(words) + at for at, word in enumerate(tokens) for _ in word]
        owners += [number] * len(own)
        words += own
    return Texts(words, windows, torch.tensor(owners), torch.tensor(pieces), torch.tensor(list(map(_spelling, words))))


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> tuple[int, ...]:
    """Buckets for its start, its end and its translations. They teach what the encoder does not know of Kazakh."""
    lower = "10" if word[0].isdigit() else word.lower()
    keys = [gloss_key(lower), f"{lower[:3]}-", f"-{lower[-3:]}", f"-{lower[-2:]}", *sorted(translations(lower))]
    return tuple([1 + zlib.crc32(key.encode()) % (SPELLINGS - 1) for key in keys] + [0] * _KEYS)[:_KEYS]


def _cell_features(sheet: Sheet) -> Tensor:
    rows, columns = len(sheet.table.rows), len(sheet.table.columns)
    features = np.zeros((rows + 1, columns, CELL_FEATURES), dtype=np.float32)
    features[0, :, 0] = features[:, 0, 1] = features[:, -1, 2] = features[1:2, :, 3] = features[-1, :, 4] = 1
    features[..., 5] = 1 / max(rows, 1)
    alike, repeats = defaultdict(list), Counter((column, sheet[row, column]) for row, column in sheet)
    for (_, column), each in sheet.quantities.items():
        alike[column, each.measure].append(each.size)
    ends = {key: (min(sizes), max(sizes), len(sizes)) for key, sizes in alike.items()}
    for row, column in sheet:
        text = sheet[row, column]
        features[row + 1, column, _IS_FILLED:10] = (
            1,
            row in sheet.totals,
            1 / repeats[column, text],
            any(map(str.isdigit, text)),
        )
        if quantity := sheet.quantities.get((row, column)):
            least, most, count = ends[column, quantity.measure]
            sorts = (CURRENCIES, ["%"], ["count"], ["clock"], ["calendar year"], ["times"])
            ranks = count > 1 and quantity.size == least, count > 1 and quantity.size == most, count / rows
            features[row + 1, column, 10:] = 1, count > 1, *ranks, *(quantity.unit in sort for sort in sorts)
    return torch.from_numpy(features)


def _comparisons(table: TableView, question: str) -> Tensor:
    """Whether each cell is below, at or above the amount that the question names."""
    found = np.zeros((*table.grid.shape, COMPARISONS), dtype=np.float32)
    if (amount := named_amount(question)) is not None:
        for (row, column), quantity in table.sheet.quantities.items():
            found[row + 1, column, (quantity.number >= amount) + (quantity.number > amount)] = 1
    return torch.from_numpy(found)
