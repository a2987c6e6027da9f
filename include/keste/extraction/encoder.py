"""Run the pretrained encoder over windows of tokens."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import PreTrainedModel

Window = tuple[int, ...]

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}  # A CPU is quickest where a batch fits its cache.
_MOST_PADDING, _FREE_PADDING = 0.03, 3  # a share of a window, and tokens
_TOKENS_HIDDEN = 0.06  # in training, so that it learns the grammar and not the texts


class WindowEncoder(nn.Module):
    """One vector a token. Set `memo` to a dict, and the first `frozen_layers` run once for each window."""

    def __init__(self, backbone: PreTrainedModel, ends: Sequence[int], frozen_layers: int) -> None:
        """`ends` are the tokens that open and close a text."""
        super().__init__()
        self.backbone: nn.Module = backbone
        self.frozen_layers = frozen_layers
        self.memo: dict[Window, Tensor] | None = None
        self._ends, self._padding = ends, backbone.config.pad_token_id

    def forward(self, windows: Sequence[Window]) -> list[Tensor]:
        states: dict[Window, Tensor] = {}
        batches = list(self._batched(set(windows)))
        for batch in tqdm(batches, "Reading", leave=False, delay=3, disable=None):  # Only at a terminal.
            hidden = functional.dropout1d(self._frozen(batch), _TOKENS_HIDDEN, self.training)
            hidden = self._run(hidden, batch, slice(self.frozen_layers, None))
            states |= {window: row[1 : len(window) + 1] for window, row in zip(batch, hidden, strict=True)}
        return [states[window] for window in windows]

    def remember(self, windows: set[Window]) -> None:
        for batch in self._batched(windows - set(self.memo or ())):
            self._frozen(batch)

    def _batched(self, windows: set[Window]) -> Iterator[list[Window]]:
        return _batches(windows, _BATCH_TOKENS[next(self.parameters()).device.type])

    @torch.no_grad()
    def _frozen(self, batch: list[Window]) -> Tensor:
        if self.memo is not None and all(window in self.memo for window in batch):
            return pad_sequence([self.memo[window] for window in batch], batch_first=True).float()
        embeddings = self.backbone.get_submodule("embeddings")
        ids = [torch.tensor([self._ends[0], *window, self._ends[1]]) for window in batch]
        padded = pad_sequence(ids, batch_first=True, padding_value=self._padding)
        self.backbone.eval()  # No dropout in what is remembered.
        hidden = self._run(
            embeddings(padded.to(next(embeddings.parameters()).device)), batch, slice(self.frozen_layers)
        )
        self.backbone.train(self.training)
        if self.memo is not None:
            self.memo |= {window: row[: len(window) + 2].half() for window, row in zip(batch, hidden, strict=True)}
        return hidden

    def _run(self, hidden: Tensor, batch: list[Window], layers: slice) -> Tensor:
        lengths = torch.tensor([len(window) + 2 for window in batch], device=hidden.device)
        attends = torch.arange(hidden.shape[1], device=hidden.device) < lengths[:, None]
        for layer in list(self.backbone.get_submodule("encoder.layer").children())[layers]:
            hidden = layer(hidden, attends[:, None, None, :])
        return hidden


def _batches(windows: set[Window], most_tokens: int) -> Iterator[list[Window]]:
    """Windows of about one length together, since padding costs as much as text."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: (-len(window), window)):
        longest = len(batch[0]) if batch else 0
        if batch and (
            len(window) < longest * (1 - _MOST_PADDING) - _FREE_PADDING or longest * (len(batch) + 1) > most_tokens
        ):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
