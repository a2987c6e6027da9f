"""A model in this process.

The samples of one prompt share a row of the batch for as long as they agree, so the prompt is read once, and a
model that is sure of itself pays for one sample and not for five.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import torch
from torch import Tensor
from transformers import PreTrainedModel

from keste.caching import digest
from keste.errors import ModelError
from keste.extraction.generative.backends import NO_ROOM, Completion, Request
from keste.extraction.generative.backends.loading import ChatTokens, load_for_generation
from keste.extraction.generative.backends.steps import Steps
from keste.extraction.generative.setup import Generator
from keste.extraction.pretrained import free_memory

if TYPE_CHECKING:
    from keste.extraction.generative.backends.grammar import Grammars, Matcher

_ROW_BYTES = 200e6  # Qwen3.5-4B's recurrent states and 3,000 tokens of cache.
_MOST_ROWS = {"cpu": 160, "cuda": 320}
_MOST_PROMPT_TOKENS = {"cpu": 4096, "cuda": 32768}
_LOOP_TOKENS, _LOOP_REPEATS = 96, 6


@dataclass
class _Branch:
    """Some samples of one request that have said the same so far, each with its own dice."""

    request: Request
    samples: dict[int, random.Random]
    matcher: "Matcher | None"
    tokens: list[int] = field(default_factory=list)


class LocalBackend:
    def __init__(self, model: PreTrainedModel, tokens: ChatTokens) -> None:
        self._model, self._tokens = model, tokens
        ends = model.generation_config.eos_token_id
        self._ends = {tokens.end, *(ends if isinstance(ends, list) else [ends])}
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", None)

    @classmethod
    def load(cls, generator: Generator) -> Self:
        return cls(*load_for_generation(generator))

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, list[Completion]]]:
        prompts = {request: self._tokens.prompt(request) for request in requests}
        for request in requests:
            if self._context and len(prompts[request]) + request.max_tokens > self._context:
                del prompts[request]
                yield request, [NO_ROOM] * request.samples
        for batch in self._batches(prompts):
            try:
                yield from self._sample({request: prompts[request] for request in batch}).items()
            except torch.OutOfMemoryError as error:
                raise ModelError("the GPU ran out of memory: lower `passage_characters` in the schema") from error

    def _batches(self, prompts: dict[Request, list[int]]) -> Iterator[list[Request]]:
        """Prompts of about one length together, since padding costs as much as text."""
        device = self._model.device.type
        most_rows = min(_MOST_ROWS[device], free_memory() / _ROW_BYTES) if device == "cuda" else _MOST_ROWS[device]
        batch: list[Request] = []
        for request in sorted(prompts, key=lambda request: len(prompts[request])):
            rows, tokens = (len(batch) + 1) * request.samples, (len(batch) + 1) * len(prompts[request])
            if batch and (rows > most_rows or tokens > _MOST_PROMPT_TOKENS[device]):
                yield batch
                batch = []
            batch.append(request)
        if batch:
            yield batch

    @torch.inference_mode()
    def _sample(self, prompts: dict[Request, list[int]]) -> dict[Request, list[Completion]]:
        done = {request: [Completion("")] * request.samples for request in prompts}
        branches = [self._root(request) for request in prompts]
        steps = Steps(self._model, list(prompts.values()))
        while True:
            parents, grown = [], []
            for row, forks in enumerate(self._forks(branches, steps.logits)):
                for fork in forks:
                    if completion := self._ending(fork):
                        for sample in fork.samples:
                            done[fork.request][sample] = completion
                    else:
                        parents.append(row)
                        grown.append(fork)
            if not (branches := grown):
                return done
            steps.advance(parents, [branch.tokens[-1] for branch in branches])

    def _root(self, request: Request) -> _Branch:
        # Dice of its own make a sample the same in any batch.
        dice = {sample: random.Random(digest(request.messages, sample)) for sample in range(request.samples)}
        return _Branch(request, dice, self._grammars.matcher(request.grammar) if request.grammar else None)

    def _forks(self, branches: list[_Branch], logits: Tensor) -> Iterator[list[_Branch]]:
        """Each branch with one more token: several branches, where its samples draw different ones."""
        if any(branch.matcher for branch in branches):
            logits = self._grammars.masked(logits, [branch.matcher for branch in branches])
        most = max(len(branch.samples) for branch in branches)
        throws = [[dice.random() for dice in branch.samples.values()] for branch in branches]
        drawn = _draw(
            logits, [b.request.temperature for b in branches], [(own + own[:1] * most)[:most] for own in throws]
        )
        for branch, tokens in zip(branches, drawn, strict=True):
            by_token: dict[int, dict[int, random.Random]] = defaultdict(dict)
            for (sample, dice), token in zip(branch.samples.items(), tokens, strict=False):
                by_token[token][sample] = dice
            yield [
                _Branch(
                    branch.request, samples, branch.matcher and branch.matcher.after(token), [*branch.tokens, token]
                )
                for token, samples in by_token.items()
            ]

    def _ending(self, branch: _Branch) -> Completion | None:
        tokens = branch.tokens
        if tokens[-1] in self._ends:
            return Completion(self._tokens.text(tokens[:-1]))
        if len(tokens) >= branch.request.max_tokens or (len(tokens) % 32 == 0 and _is_looping(tokens)):
            return Completion(self._tokens.text(tokens), is_cut=True)
        return None

    @cached_property
    def _grammars(self) -> "Grammars":
        from keste.extraction.generative.backends.grammar import Grammars

        if self._model.config.is_encoder_decoder:
            raise ModelError("a sequence-to-sequence model cannot be held to a grammar: set `grammar = false`")
        return Grammars(self._tokens, self._model.config.get_text_config().vocab_size)


def _draw(logits: Tensor, temperatures: list[float], throws: list[list[float]]) -> list[list[int]]:
    """The token on which each throw from 0 to 1 falls. At no temperature, that is always the likeliest."""
    if not any(temperatures):
        return [[token] * len(throws[0]) for token in logits.argmax(-1).tolist()]
    shares = (logits / logits.new_tensor(temperatures).clamp(min=1e-4)[:, None]).softmax(-1).cumsum(-1)
    places = shares.new_tensor(throws).clamp(min=1e-7) * shares[:, -1:]
    drawn: list[list[int]] = torch.searchsorted(shares, places).tolist()
    return drawn


def _is_looping(tokens: list[int]) -> bool:
    """Whether a stretch has come round so often that the rest would be wasted. Empty cells repeat, but not for long."""
    lengths = ((period, max(period * _LOOP_REPEATS, _LOOP_TOKENS)) for period in range(1, _LOOP_TOKENS))
    return any(
        tokens[-length:] == tokens[-length - period : -period] for period, length in lengths if length < len(tokens)
    )
