"""From the words of questions and of a table to the scores of operations and cells."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from keste.ask.reader.evidence import EVIDENCE, ROLES, Evidence
from keste.ask.reader.features import CELL_FEATURES, COMPARISONS, SPELLINGS, View
from keste.ask.reader.layers import SLOW, ChannelDropout, Paced, maxima, means, sums
from keste.ask.reader.matching import KINDS, Matcher
from keste.ask.reader.scores import MOST_RANK, Scores
from keste.ask.selections import SELECTIONS
from keste.types.question import OPERATIONS

_MEANING = 64
_SPELLING_SCALE = 10  # Each bucket is seldom seen, and must learn faster than the rest.
_DECISIONS = len(OPERATIONS), 1 + len(SELECTIONS), MOST_RANK
_NEVER = -30.0


class Head(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.dropout, self.unspelt, spelt = ChannelDropout(0.15), nn.Dropout1d(0.3), size + _MEANING
        self.spelling = nn.EmbeddingBag(SPELLINGS, _MEANING, mode="sum", padding_idx=0)
        nn.init.normal_(self.spelling.weight, std=0.01)
        self.matcher, self.evidence = Matcher(size, spelt), Evidence()
        self.roles, self.weight = Paced(spelt, ROLES + 1, SLOW), Paced(spelt + 1, 2, SLOW)
        self.intent = nn.Sequential(Paced(2 * spelt, width, SLOW), nn.GELU(), nn.Dropout(0.15))
        self.wanted, self.meaning = nn.Linear(width, 3 * _MEANING), Paced(spelt, _MEANING, SLOW)
        inputs = EVIDENCE + 4 * (2 * KINDS + 1) + 3 * _MEANING + CELL_FEATURES + COMPARISONS
        self.cell, self.asked = nn.Linear(inputs, width), nn.Linear(width, width)
        self.mixers = nn.ModuleList(_Mixer(width) for _ in range(2))
        self.chosen = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 6))
        self.decided = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, sum(_DECISIONS)))

    def forward(self, view: View, asked_vectors: Tensor, table_vectors: Tensor) -> Scores:
        table, device = view.table, table_vectors.device
        grid, features, is_filled = (each.to(device) for each in (table.grid, table.features, table.is_filled))
        askers, owners = view.questions.owners.to(device), table.texts.owners.to(device)
        asked, words = self._spelt(view, asked_vectors, table_vectors)
        matches = self.matcher((asked_vectors, table_vectors), (asked, words), view.matches)

        roles, attention = self.roles(asked).split([ROLES, 1], -1)
        questions = means(asked, torch.ones_like(attention), askers)
        intent = self.intent(torch.cat([questions, means(asked, attention.clamp(-10, 10).exp(), askers)], -1))

        weights, needs = (
            self.weight(torch.cat([words, 4 * table.rarity.to(device)[:, None]], -1)).sigmoid().chunk(2, -1)
        )
        texts, named = means(words, weights, owners), maxima(matches, askers)
        mentions = [
            means(named, weights, owners, 1),
            torch.tanh(sums((1 - named) * needs, owners, 1) / 2),  # A word left unnamed tells look-alike rows apart.
            3 * (functional.normalize(questions, dim=-1) @ functional.normalize(texts, dim=-1).T)[..., None],
        ]
        meanings = self.meaning(texts)[grid]
        around = torch.cat(torch.broadcast_tensors(meanings, meanings[:1], meanings[:, :1]), -1)
        inputs = [
            self.evidence(maxima(matches, owners, 1), roles.tanh(), askers, grid, is_filled[..., None]) / 2,
            _beside_others(torch.cat(mentions, -1)[:, grid]),
            self.dropout(self.wanted(intent))[:, None, None] * around,
            features.expand(len(intent), -1, -1, -1),
            view.comparisons.to(device),
        ]
        states = self.cell(torch.cat(inputs, -1)) + self.asked(intent)[:, None, None]
        return self._scores(states, intent, is_filled[1:], questions[:, :-_MEANING])

    def _spelt(self, view: View, *vectors: Tensor) -> list[Tensor]:
        buckets = torch.cat([view.questions.spellings, view.table.texts.spellings]).to(vectors[0].device)
        spelt = torch.cat([torch.cat(vectors), self.unspelt(_SPELLING_SCALE * self.spelling(buckets))], -1)
        return [self.dropout(each) for each in spelt.tensor_split([len(vectors[0])])]

    def _scores(self, states: Tensor, intent: Tensor, is_filled: Tensor, questions: Tensor) -> Scores:
        for mixer in self.mixers:
            states = states + mixer(states)
        logits, body = self.chosen(states), states[:, 1:].flatten(1, 2)
        lookups, *lines, members = logits[:, 1:, :, :4].masked_fill(~is_filled[..., None], _NEVER).unbind(-1)
        likeliest = (lookups.flatten(1).softmax(-1)[..., None] * body).sum(1)
        operations, selections, ranks = self.decided(torch.cat([intent, body.amax(1), likeliest], -1)).split(
            _DECISIONS, -1
        )
        # What names the largest is what a lookup would ask for.
        columns = (logits[:, 1:, :, 0] + logits[:, 1:, :, 4]).mean(1)
        naming = torch.cat([columns, logits[:, 0, :, 5].amax(1, keepdim=True)], -1)
        return Scores(
            operations, selections, ranks, naming, lookups, torch.stack(lines, -1), members, states[:, 1:], questions
        )


class _Mixer(nn.Module):
    """Each cell hears of its row, its column, the whole table, and the cells above and below it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.own, self.beside = nn.LayerNorm(width), nn.Linear(width, width), nn.Linear(width, width // 2)
        self.row, self.column = nn.Linear(2 * width, width), nn.Linear(3 * width, width)
        self.out = nn.Sequential(nn.GELU(), ChannelDropout(0.1), nn.Linear(width + width // 2, width))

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


def _beside_others(cells: Tensor) -> Tensor:
    """How far each cell and its header are named, and how far that header and its row are behind the best."""
    headers, rows = cells[:, :1], cells.amax(2, keepdim=True)
    behind = headers - headers.amax(2, keepdim=True), rows - rows[:, 1:].amax(1, keepdim=True)
    return torch.cat(torch.broadcast_tensors(cells, headers, *behind), -1)
