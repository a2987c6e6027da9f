"""From the words of questions and of a table to the scores of operations and cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from keste.ask.reader.features import CELL_FEATURES, COMPARISONS, SPELLINGS, Texts, View
from keste.ask.words import MATCHES
from keste.types.question import OPERATIONS

_KINDS = 2  # of match between two words
_ROLES = 6  # that a word of a question can have
_SCOPES = 9
_MEANING = 32
_DROPOUT = 0.15
_SPELLING_SCALE = 10  # Each bucket is seldom seen, and must learn faster than the rest.
_NEVER = -1e4


@dataclass(frozen=True)
class Scores:
    """Logits, by question. `cells` is by row, column and operation. `naming` is by column, and then the header."""

    operations: Tensor
    is_whole: Tensor
    cells: Tensor
    naming: Tensor
    states: Tensor
    questions: Tensor


class Head(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(size, elementwise_affine=False), nn.Dropout(_DROPOUT)
        self.centre, self.spread = nn.Buffer(torch.zeros(size)), nn.Buffer(torch.ones(size))
        self.emphasis = nn.Parameter(torch.ones(size))
        self.spelling = nn.EmbeddingBag(SPELLINGS, _MEANING, mode="sum", padding_idx=0)
        nn.init.normal_(self.spelling.weight, std=0.01)
        size += _MEANING
        self.match = nn.Sequential(nn.Linear(MATCHES + 3, 12), nn.GELU(), nn.Linear(12, _KINDS), nn.Sigmoid())
        self.roles, self.weight = nn.Linear(size, _ROLES + 1), nn.Linear(size + 1, 1)
        self.intent = nn.Sequential(nn.Linear(2 * size, width), nn.GELU(), nn.Dropout(_DROPOUT))
        self.wanted, self.meaning = nn.Linear(width, 2 * _MEANING), nn.Linear(size, _MEANING)
        inputs = _SCOPES * _ROLES * _KINDS + 2 * _KINDS + 2 + 2 * _MEANING + CELL_FEATURES + COMPARISONS
        self.cell, self.asked = nn.Linear(inputs, width), nn.Linear(width, width)
        self.mixers = nn.ModuleList(_Mixer(width) for _ in range(2))
        self.chosen = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(OPERATIONS) + 2))
        self.operation = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, len(OPERATIONS) + 1))

    def forward(self, view: View, table_tokens: Tensor, question_tokens: Tensor) -> Scores:
        table, device = view.table, table_tokens.device
        grid, owners = table.grid.to(device), table.texts.owners.to(device)
        words, asked = self._words(table.texts, table_tokens), self._words(view.questions, question_tokens)
        likenesses = self._matches(view, asked, words)
        words, asked = self._spelt(table.texts, words), self._spelt(view.questions, asked)
        lengths = view.questions.owners.bincount().tolist()

        def by_question(values: Tensor, padding: float = 0.0) -> Tensor:
            return pad_sequence(list(values.split(lengths)), batch_first=True, padding_value=padding)

        roles = self.roles(self.dropout(asked))
        padded, attention = by_question(asked), by_question(roles[:, -1:], _NEVER).softmax(1)
        mean = padded.sum(1) / padded.new_tensor(lengths)[:, None]
        intent = self.intent(self.dropout(torch.cat([mean, (attention * padded).sum(1)], -1)))

        matches = by_question(likenesses)
        weights = self.weight(torch.cat([self.dropout(words), 4 * table.rarity.to(device)[:, None]], -1)).sigmoid()
        mentioned = _sums(matches.amax(1) * weights, owners, 1) / (_sums(weights, owners, 0) + 1e-6)
        in_text = matches.new_zeros(*matches.shape[:2], len(table.texts.windows), _KINDS)
        in_text = in_text.scatter_reduce(2, owners[:, None].expand_as(matches), matches, "amax")
        covered = torch.einsum("qlr,qlyxk->qyxrk", by_question(roles[:, :-1].sigmoid()), _scopes(in_text, grid))

        texts = _sums(words * weights, owners, 0) / (_sums(weights, owners, 0) + 1e-6)
        likeness = 3 * (functional.normalize(mean, dim=-1) @ functional.normalize(texts, dim=-1).T)[..., None]
        meanings, wanted = self.meaning(self.dropout(texts))[grid], self.wanted(intent)[:, None, None]
        own = torch.cat([mentioned, likeness], -1)[:, grid]
        inputs = [
            covered.flatten(-2) / 2,
            own,
            own[:, :1].expand_as(own),
            self.dropout(wanted * torch.cat([meanings, meanings[:1].expand_as(meanings)], -1)),
            table.features.to(device).expand(len(lengths), -1, -1, -1),
            view.comparisons.to(device),
        ]
        return self._scores(
            self.cell(torch.cat(inputs, -1)) + self.asked(intent)[:, None, None], intent, mean[:, :-_MEANING]
        )

    def _words(self, texts: Texts, tokens: Tensor) -> Tensor:
        words: Tensor = self.norm(_sums(tokens.float(), texts.pieces.to(tokens.device), 0))
        return (words - self.centre) / self.spread

    def standardise(self, texts: Sequence[Texts], tokens: Sequence[Tensor]) -> None:
        """On typical words, once. A few large channels would otherwise decide how alike any two words are."""
        words = torch.cat(list(map(self._words, texts, tokens)))
        self.centre.copy_(words.mean(0))
        self.spread.copy_(words.std(0) + 1e-3)

    def _spelt(self, texts: Texts, words: Tensor) -> Tensor:
        spelt = _SPELLING_SCALE * self.spelling(texts.spellings.to(words.device))
        return torch.cat([words, functional.dropout1d(spelt, _DROPOUT, self.training)], -1)

    def _matches(self, view: View, asked: Tensor, words: Tensor) -> Tensor:
        """By word of a question and word of the table."""
        one, other = (functional.normalize(each * self.emphasis, dim=-1) for each in (asked, words))
        cosines = 4 * one @ other.T
        relative = cosines - cosines.amax(1, keepdim=True), cosines - cosines.mean(1, keepdim=True)
        found: Tensor = self.match(
            torch.cat([torch.stack([cosines - 2, *relative], -1), 3.0 * view.matches.to(one)], -1)
        )
        return found

    def _scores(self, states: Tensor, intent: Tensor, questions: Tensor) -> Scores:
        for mixer in self.mixers:
            states = states + mixer(states)
        logits, body = self.chosen(states), states[:, 1:].flatten(1, 2)
        likeliest = logits[:, 1:, :, OPERATIONS.index("cell")].flatten(1).softmax(-1)[..., None]
        decided = self.operation(torch.cat([intent, body.amax(1), (likeliest * body).sum(1)], -1))
        naming = torch.cat([logits[..., -2].mean(1), logits[:, 0, :, -1].amax(1, keepdim=True)], -1)
        return Scores(decided[:, :-1], decided[:, -1], logits[:, 1:, :, :-2], naming, states[:, 1:], questions)


class _Mixer(nn.Module):
    """Each cell hears of its row, its column, the whole table, and the cells above and below it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.own, self.beside = nn.LayerNorm(width), nn.Linear(width, width), nn.Linear(width, width // 2)
        self.row, self.column = nn.Linear(2 * width, width), nn.Linear(3 * width, width)
        self.out = nn.Sequential(nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(width + width // 2, width))

    def forward(self, states: Tensor) -> Tensor:
        cells = self.norm(states)
        rows, columns = cells.amax(2, keepdim=True), cells[:, 1:].amax(1, keepdim=True)
        whole = columns.amax(2, keepdim=True).expand_as(columns)
        heard = self.own(cells) + self.row(torch.cat([rows, cells.mean(2, keepdim=True)], -1))
        heard = heard + self.column(torch.cat([columns, cells[:, 1:].mean(1, keepdim=True), whole], -1))
        above, below = functional.pad(self.beside(rows), (0, 0, 0, 0, 1, 1)).chunk(2, -1)
        beside = torch.cat([above[:, :-2], below[:, 2:]], -1).expand(-1, -1, cells.shape[2], -1)
        mixed: Tensor = self.out(torch.cat([heard, beside], -1))
        return mixed


def _scopes(in_text: Tensor, grid: Tensor) -> Tensor:
    """How well each word of a question is matched by a cell, by its row, by its header, and by all of these."""
    cells, title = in_text[:, :, grid], in_text[:, :, :1, None]
    rows, headers = cells.amax(3, keepdim=True), cells[:, :, :1]
    best_row, best_header = rows[:, :, 1:].amax(2, keepdim=True), headers.amax(3, keepdim=True)
    together = torch.maximum(torch.maximum(rows, headers), title)
    scopes = (
        cells,
        rows,
        headers,
        rows - best_row,
        headers - best_header,
        rows - rows[:, :, 1:].mean(2, keepdim=True),
        headers - headers.mean(3, keepdim=True),
        torch.maximum(torch.maximum(best_row, best_header), title) - together,
        1 - together,
    )
    return torch.cat(torch.broadcast_tensors(*scopes), -1)


def _sums(values: Tensor, owners: Tensor, dimension: int) -> Tensor:
    shape = [*values.shape[:dimension], int(owners[-1]) + 1, *values.shape[dimension + 1 :]]
    return values.new_zeros(shape).index_add(dimension, owners, values)
