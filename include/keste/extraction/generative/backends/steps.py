"""Run a model a token at a time over rows that fork and end."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput


class Steps:
    """There is one row a prompt at first. `logits` are always those of each row's next token."""

    def __init__(self, model: PreTrainedModel, prompts: Sequence[list[int]]) -> None:
        self._model = model
        self._cache: Any = None
        self._encoded: Tensor | None = None
        rows = [torch.tensor(prompt, device=model.device) for prompt in prompts]
        side = "right" if model.config.is_encoder_decoder else "left"
        tokens = pad_sequence(rows, batch_first=True, padding_side=side)
        self._mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True, padding_side=side)
        if model.config.is_encoder_decoder:
            self._encoded = model.get_encoder()(tokens, attention_mask=self._mask).last_hidden_state
            tokens = tokens.new_full((len(rows), 1), model.config.decoder_start_token_id)
        self.logits = self._run(tokens)

    def advance(self, parents: list[int], tokens: list[int]) -> None:
        """Each new row is its parent row and one more token. Rows that are nobody's parent are dropped."""
        if parents != list(range(len(self._mask))):
            rows = self._mask.new_tensor(parents)
            self._cache.reorder_cache(rows)
            self._mask = self._mask[rows]
            self._encoded = None if self._encoded is None else self._encoded[rows]
        if self._encoded is None:
            self._mask = torch.nn.functional.pad(self._mask, (0, 1), value=1)
        self.logits = self._run(self._mask.new_tensor(tokens)[:, None])

    def _run(self, tokens: Tensor) -> Tensor:
        inputs: dict[str, Any]
        if self._encoded is None:
            positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            inputs = {"input_ids": tokens, "position_ids": positions, "logits_to_keep": 1}
        else:
            inputs = {"decoder_input_ids": tokens, "encoder_outputs": BaseModelOutput(self._encoded)}
        output = self._model(**inputs, attention_mask=self._mask, cache=self._cache, use_cache=True)
        self._cache = output.cache
        logits: Tensor = output.logits[:, -1].float()
        return logits
