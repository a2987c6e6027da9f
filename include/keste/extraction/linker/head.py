"""The small network on top of the encoder. It reads the words once, and again from each figure's point of view."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from keste.extraction.linker.config import LONGEST_SPAN, POINTED_FIELDS, TAGS, LinkerConfig
from keste.extraction.linker.reading import WORD_MARKS, Reading
from keste.types.fact import KINDS, SECTORS, STATUSES, UNITS

IMPOSSIBLE = -1e4
CHOICES = {"is_fact": 2, "status": len(STATUSES), "kind": len(KINDS), "sector": len(SECTORS)}

# The steps in which the distance from a figure is told: in words, sentences, figures and commas.
_STEPS = (
    (1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 40, 70, 120, 200),
    (1, 2, 3, 4, 6, 10),
    (1, 2, 3, 5, 9),
    (1, 2, 3, 5),
)


@dataclass(frozen=True)
class WordStates:
    states: Tensor
    tags: Tensor
    topic: Tensor


@dataclass(frozen=True)
class FigureScores:
    """Logits for some figures of one reading. Each row has its own `view`: the words that its figure sees."""

    view: Tensor  # Word numbers, padded with -1.
    subject: Tensor  # For each word: whether it is in the subject, opens a piece of it, and closes one.
    spans: dict[str, Tensor]  # Column 0 is "none"; column 1 + place * LONGEST_SPAN + n is n + 1 words from a place.
    choices: dict[str, Tensor]


def without_names(words: WordStates) -> WordStates:
    """The same words, all tagged as no name."""
    nameless = torch.full_like(words.tags, IMPOSSIBLE)
    nameless[:, TAGS.index("O")] = 0
    return replace(words, tags=nameless)


class Head(nn.Module):
    def __init__(self, encoder_width: int, config: LinkerConfig) -> None:
        super().__init__()
        self.config = config
        width, narrow = config.width, config.figure_width
        self.dropout = nn.Dropout(0.2)
        self.project = nn.Sequential(nn.Linear(2 * encoder_width, width), nn.GELU(), nn.LayerNorm(width))
        self.marks = nn.Linear(len(WORD_MARKS), width)
        self.document = _BothWays(width, width // 2)
        self.tags = nn.Linear(width, len(TAGS))
        self.topic = nn.Linear(encoder_width, len(SECTORS))

        self.unit = nn.Embedding(len(UNITS), narrow)
        self.figure = nn.Linear(2 * width, narrow)
        self.word = nn.Linear(width + len(TAGS), 2 * narrow)
        self.distances = nn.ModuleList(nn.Embedding(2 * len(steps) + 1, narrow) for steps in _STEPS)
        self.norm = nn.LayerNorm(narrow)
        self.view = _BothWays(narrow, narrow // 2)
        self.points = nn.Sequential(
            nn.Linear(2 * narrow, narrow), nn.GELU(), nn.Linear(narrow, 3 + 2 * len(POINTED_FIELDS))
        )
        self.lengths = nn.Parameter(torch.zeros(len(POINTED_FIELDS), LONGEST_SPAN))
        self.choices = nn.Sequential(
            nn.Linear(4 * narrow, width), nn.GELU(), nn.Linear(width, len(POINTED_FIELDS) + sum(CHOICES.values()))
        )
        for embedding in (self.unit, *self.distances):
            nn.init.normal_(embedding.get_parameter("weight"), std=0.3)
        nn.init.constant_(self.points.get_parameter("2.bias"), -4.0)  # Few words are a figure's subject.

    def read_words(self, reading: Reading, tokens: Tensor) -> WordStates:
        # A Kazakh word has its meaning in its first token and its grammar in its last.
        ends = tokens[reading.word_tokens.to(tokens.device)].flatten(1)
        words = self.project(self.dropout(ends)) + self.marks(reading.word_marks.to(tokens.device))
        words = self.dropout(words + self.document(words[None], torch.tensor([len(words)]))[0])
        return WordStates(words, self.tags(words), self.topic(tokens.mean(0)))

    def score_figures(self, reading: Reading, words: WordStates, figures: Tensor) -> FigureScores:
        device = words.states.device
        figure_words = reading.figure_words[figures]
        view = _views(figure_words, len(reading.words), self.config)
        is_seen, seen = (view >= 0).to(device), view.clamp(min=0)

        figure = self.figure(words.states[figure_words.to(device)].flatten(1))
        figure = figure + self.unit(reading.figure_units[figures].to(device))
        word = self.word(torch.cat([words.states, words.tags.softmax(-1).detach()], -1))
        alone, matched = functional.embedding(seen.to(device), word).chunk(2, -1)
        steps = _distance_steps(reading, figure_words, seen).to(device)
        distance = sum(embedding(step) for embedding, step in zip(self.distances, steps, strict=True))
        pairs = self.norm(alone + matched * figure.tanh()[:, None] + distance)
        context = self.view(pairs, (view >= 0).sum(1))
        points = self.points(torch.cat([pairs, context], -1)).masked_fill(~is_seen[..., None], IMPOSSIBLE)

        # Status and kind are in the verb, so the choices look at the likely event and subject too.
        is_figure = (view == figure_words[:, 1:]).to(device) * -IMPOSSIBLE
        attention = torch.stack([is_figure, points[..., 0], points[..., 4]], 1).softmax(-1).detach()
        summary = torch.cat([figure, (attention @ (pairs + context)).flatten(1)], -1)
        nothing, *chosen = self.choices(self.dropout(summary)).split([len(POINTED_FIELDS), *CHOICES.values()], -1)
        choices = dict(zip(CHOICES, chosen, strict=True))
        choices["sector"] = choices["sector"] + words.topic
        return FigureScores(view, points[..., :3], self._spans(reading, view, points[..., 3:], nothing), choices)

    def _spans(self, reading: Reading, view: Tensor, points: Tensor, nothing: Tensor) -> dict[str, Tensor]:
        sentence = reading.word_sentences[view].masked_fill(view < 0, -1)
        is_unbroken = _ahead(view, -1) == view[..., None] + torch.arange(LONGEST_SPAN)
        is_span = (is_unbroken & (_ahead(sentence, -2) == sentence[..., None])).to(points.device)
        spans = {}
        for at, field in enumerate(POINTED_FIELDS):
            scores = points[..., 2 * at, None] + _ahead(points[..., 2 * at + 1], 0) + self.lengths[at]
            spans[field] = torch.cat([nothing[:, at, None], scores.masked_fill(~is_span, IMPOSSIBLE).flatten(1)], 1)
        return spans


class _BothWays(nn.Module):
    """A bidirectional LSTM that padding cannot reach. Packed sequences would do, but are slow on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        mirror = ((lengths[:, None] - 1 - torch.arange(rows.shape[1])) % rows.shape[1]).to(rows.device)

        def mirrored(states: Tensor) -> Tensor:
            return states.gather(1, mirror[..., None].expand_as(states))

        return torch.cat([self.onward(rows)[0], mirrored(self.backward(mirrored(rows))[0])], -1)


def _views(figure_words: Tensor, word_count: int, config: LinkerConfig) -> Tensor:
    """The opening and the words around each figure. Their number is capped, so time grows linearly with length."""
    skipped = (figure_words[:, :1] - config.words_before - config.lead_words).clamp(min=0)
    stop = (figure_words[:, 1:] + 1 + config.words_after).clamp(max=word_count)
    places = torch.arange(int((stop - skipped).max()))
    view = places + skipped * (places >= config.lead_words)
    return view.masked_fill(view >= stop, -1)


def _distance_steps(reading: Reading, figure_words: Tensor, seen: Tensor) -> Tensor:
    word_count = len(reading.words)
    figure_starts = torch.bincount(reading.figure_words[:, 0], minlength=word_count)
    commas = reading.word_marks[:, WORD_MARKS.index("comma")].long()
    counters = (torch.arange(word_count), reading.word_sentences, figure_starts.cumsum(0), commas.cumsum(0))
    nearest_own = seen.clamp(figure_words[:, :1], figure_words[:, 1:])
    steps = []
    for counter, limits in zip(counters, _STEPS, strict=True):
        distance = counter[seen] - counter[nearest_own]
        steps.append(len(limits) + distance.sign() * torch.bucketize(distance.abs(), torch.tensor(limits), right=True))
    return torch.stack(steps)


def _ahead(rows: Tensor, padding: int) -> Tensor:
    """For each place in each row, the `LONGEST_SPAN` values from there on."""
    return functional.pad(rows, (0, LONGEST_SPAN - 1), value=padding).unfold(1, LONGEST_SPAN, 1)
