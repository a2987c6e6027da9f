"""The reader's encoder and heads together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from keste.ask.reader.config import ReaderConfig
from keste.ask.reader.features import Texts, View, view_questions, view_table, view_texts
from keste.ask.reader.head import Head
from keste.ask.reader.layers import sums
from keste.ask.reader.scores import Scores, mean_of
from keste.extraction.adapted import AdaptedNetwork
from keste.extraction.tables.sheet import Sheet


class _Heads(nn.Module):
    """Each learns alone from the same words, and so makes mistakes of its own, which the others outvote."""

    def __init__(self, size: int, config: ReaderConfig) -> None:
        super().__init__()
        self.centre, self.spread = nn.Buffer(torch.zeros(size)), nn.Buffer(torch.ones(size))
        self.members = nn.ModuleList(Head(size, config.width) for _ in range(config.heads))

    def forward(self, view: View, *words: Tensor) -> list[Scores]:
        standard = list(map(self.standard, words))
        return [head(view, *standard) for head in self.members]

    def standard(self, words: Tensor) -> Tensor:
        return (words - self.centre) / self.spread


class ReaderNetwork(AdaptedNetwork[ReaderConfig]):
    CONFIG = "reader.json", ReaderConfig
    head: _Heads

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        self.head = _Heads(self.size, config)
        self.tokenize = lru_cache(maxsize=100_000)(self._tokenize)

    def view(self, sheet: Sheet, questions: Sequence[str]) -> View:
        return view_questions(view_table(sheet, self.tokenize), questions, self.tokenize)

    def forward(self, views: Sequence[View]) -> list[list[Scores]]:
        """By view and head."""
        words = iter(self._words(_texts_of(views)))
        return [self.head(view, next(words), next(words)) for view in views]

    def predict(self, sheet: Sheet, batches: Iterable[Sequence[str]]) -> Iterator[Scores]:
        """The heads' mean, for each batch of questions. The table is encoded once."""
        table = view_table(sheet, self.tokenize)
        words = self._words([table.texts])
        for view in (view_questions(table, batch, self.tokenize) for batch in batches):
            yield mean_of(self.head(view, *self._words([view.questions]), *words))

    def word_vectors(self, texts: Sequence[str]) -> list[Tensor]:
        """Of unit length, for each word of each text."""
        words = self._words([view_texts([text], self.tokenize) for text in texts])
        return [functional.normalize(self.head.standard(each), dim=-1) for each in words]

    @torch.no_grad()
    def standardise(self, views: Sequence[View]) -> None:
        """On typical words, once. A few large channels would otherwise decide how alike any two words are."""
        words = torch.cat(self.eval()._words(_texts_of(views)))
        self.head.centre.copy_(words.mean(0))
        self.head.spread.copy_(words.std(0) + 1e-3)

    def _words(self, texts: Sequence[Texts]) -> list[Tensor]:
        states = iter(self.encoder([window for each in texts for window in each.windows]))
        return [_pooled(each, torch.cat([next(states) for _ in each.windows])) for each in texts]

    def _tokenize(self, word: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(word, add_special_tokens=False).ids) or self._tokenize("-")


def _texts_of(views: Sequence[View]) -> list[Texts]:
    return [each for view in views for each in (view.questions, view.table.texts)]


def _pooled(texts: Texts, tokens: Tensor) -> Tensor:
    return functional.layer_norm(sums(tokens.float(), texts.pieces.to(tokens.device)), tokens.shape[-1:])
