"""Cross-entropy on the answer's tokens alone (equation 29)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint
from transformers import PreTrainedModel

from keste.training.loop import Objective

_MOST_LOGITS = 2**26  # Qwen's take a megabyte a token, so they are made a piece at a time.
_IGNORED = -100


@dataclass(frozen=True)
class Tokens:
    """`weight` makes a mean over examples into the mean over their step's answer tokens, however it is divided."""

    prompt: Tensor
    answer: Tensor
    weight: float = 1.0

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.answer)


class GenerativeLoss(Objective):
    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def loss(self, examples: Sequence[Tokens]) -> Tensor:
        sums = self.sums(examples)
        return (sums * sums.new_tensor([example.weight for example in examples])).mean()

    def sums(self, examples: Sequence[Tokens]) -> Tensor:
        """The loss of each example, summed over its answer."""
        answers = [example.answer.long().to(self.model.device) for example in examples]
        losses = (self._of_decoder if self.model.config.is_encoder_decoder else self._of_causal)(examples, answers)
        return torch.stack([own.sum() for own in losses.split(list(map(len, answers)))])

    def _of_causal(self, examples: Sequence[Tokens], answers: list[Tensor]) -> Tensor:
        # Each example has its own row: packed into one, they would leak through Qwen3.5's recurrent state.
        # Padding needs no mask, since it comes last and no token sees ahead.
        rows = pad_sequence([torch.cat([each.prompt, each.answer[:-1]]) for each in examples], batch_first=True)
        hidden = self.model.base_model(input_ids=rows.long().to(self.model.device), use_cache=False).last_hidden_state
        before = torch.cat([row[len(e.prompt) - 1 : e.length - 1] for row, e in zip(hidden, examples, strict=True)])
        size = max(1, _MOST_LOGITS // self.model.config.get_text_config().vocab_size)
        if len(before) <= size:
            return self._cross_entropy(before, torch.cat(answers))
        pieces = zip(before.split(size), torch.cat(answers).split(size), strict=True)
        return torch.cat([checkpoint(self._cross_entropy, *piece, use_reentrant=False) for piece in pieces])

    def _cross_entropy(self, hidden: Tensor, right: Tensor) -> Tensor:
        return functional.cross_entropy(self.model.get_output_embeddings()(hidden).float(), right, reduction="none")

    def _of_decoder(self, examples: Sequence[Tokens], answers: list[Tensor]) -> Tensor:
        prompts = [example.prompt.long().to(self.model.device) for example in examples]
        labels = pad_sequence(answers, batch_first=True, padding_value=_IGNORED)
        logits = self.model(
            input_ids=pad_sequence(prompts, batch_first=True),
            attention_mask=pad_sequence(list(map(torch.ones_like, prompts)), batch_first=True),
            labels=labels,
            use_cache=False,
        ).logits
        return functional.cross_entropy(logits[labels != _IGNORED].float(), torch.cat(answers), reduction="none")
