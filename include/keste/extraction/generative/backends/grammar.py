"""Hold a model's answers to a regular expression, with llguidance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from llguidance import LLMatcher
from llguidance.hf import from_tokenizer
from torch import Tensor

from keste.errors import ModelError
from keste.extraction.generative.backends.loading import ChatTokens


@dataclass(frozen=True)
class Matcher:
    state: LLMatcher

    def after(self, token: int) -> "Matcher":
        state = self.state.deep_copy()
        if not state.consume_token(token):
            raise ModelError(f"the table's grammar failed: {state.get_error()}")
        return Matcher(state)


class Grammars:
    def __init__(self, tokens: ChatTokens, vocabulary: int) -> None:
        self._tokenizer = from_tokenizer(tokens.tokenizer, n_vocab=vocabulary)
        self._starts: dict[str, Matcher] = {}

    def matcher(self, pattern: str) -> Matcher:
        if pattern not in self._starts:
            self._starts[pattern] = Matcher(LLMatcher(self._tokenizer, LLMatcher.grammar_from_regex(pattern)))
        return self._starts[pattern]

    def masked(self, logits: Tensor, matchers: Sequence[Matcher | None]) -> Tensor:
        is_allowed = np.ones(logits.shape, dtype=bool)
        for row, matcher in enumerate(matchers):
            if matcher:
                bits = np.frombuffer(matcher.state.compute_bitmask(), np.uint8)
                is_allowed[row] = np.unpackbits(bits, count=logits.shape[1], bitorder="little")
        return logits.masked_fill(~torch.from_numpy(is_allowed).to(logits.device), -torch.inf)
