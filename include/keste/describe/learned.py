"""Describe with a trained sequence-to-sequence model, which can write no number that its blueprint lacks."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import LogitsProcessor, LogitsProcessorList

from keste.batching import batched
from keste.describe.blueprints import NUMBER, VERBALIZATION, read_target
from keste.describe.checking import Checker
from keste.describe.describer import description_of
from keste.describe.outline import Outline
from keste.describe.prompt import request_for
from keste.extraction.generative.backends.loading import load_for_generation
from keste.extraction.generative.setup import Generator
from keste.extraction.tables.sheet import Sheet
from keste.types.description import Description

REPETITION_PENALTY = 1.2
_AT_ONCE = 16
_OPEN_NUMBER = re.compile(r"\d[\d.,]*$")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-ZА-ЯӘҒҚӨҰҮІ])")


class LearnedDescriber:
    def __init__(self, folder: Path) -> None:
        self._model, self._tokens = load_for_generation(Generator.adapted(folder))
        tokenizer = self._tokens.tokenizer
        self._pieces = [piece.replace("▁", " ") for piece in tokenizer.convert_ids_to_tokens(range(len(tokenizer)))]

    def describe(self, sheets: Sequence[Sheet]) -> list[Description]:
        written = (text for batch in batched(sheets, _AT_ONCE) for text in self._write(batch))
        return [_checked(sheet, text) for sheet, text in zip(sheets, written, strict=True)]

    @torch.inference_mode()
    def _write(self, sheets: Sequence[Sheet]) -> list[str]:
        requests = list(map(request_for, sheets))
        prompts = [torch.tensor(self._tokens.prompt(request), device=self._model.device) for request in requests]
        numbers = [NUMBER.findall(request.messages[0][1]) for request in requests]
        rows = self._model.generate(  # type: ignore[operator]
            input_ids=pad_sequence(prompts, batch_first=True),
            attention_mask=pad_sequence(list(map(torch.ones_like, prompts)), batch_first=True),
            max_new_tokens=requests[0].max_tokens,
            repetition_penalty=REPETITION_PENALTY,
            logits_processor=LogitsProcessorList([HeldToNumbers(self._pieces, self._tokens.text, numbers)]),
        )
        return [self._tokens.text(row) for row in rows.tolist()]


class HeldToNumbers(LogitsProcessor):
    """A blueprint may use the numbers of its table, and the text after it only those of the blueprint."""

    def __init__(
        self, pieces: Sequence[str], decode: Callable[[list[int]], str], numbers: Sequence[Collection[str]]
    ) -> None:
        self._decode, self._numbers = decode, numbers
        self._numeric = {
            at: piece for at, piece in enumerate(pieces) if re.search(r"\d|^[.,]$", piece) and piece[0] != "<"
        }

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        for row, tokens in enumerate(input_ids.tolist()):
            plan, mark, text = self._decode(tokens).partition(VERBALIZATION)
            allowed = set(NUMBER.findall(plan) if mark else self._numbers[row])
            begun = found[0] if (found := _OPEN_NUMBER.search(text if mark else plan)) else ""
            fitting = [at for at, piece in self._numeric.items() if _may_go_on(begun + piece, allowed)]
            kept = scores[row, fitting].clone()
            is_unfinished = begun and begun.rstrip(".,") not in allowed
            scores[row, slice(None) if is_unfinished and fitting else list(self._numeric)] = -torch.inf
            scores[row, fitting] = kept
        return scores


def _may_go_on(text: str, allowed: Collection[str]) -> bool:
    """Every number that has ended is an allowed one, and any that has not is the start of one."""
    last = _OPEN_NUMBER.search(text)
    ended = NUMBER.findall(text[: last.start()] if last else text)
    is_promising = (
        not last
        or (last[0][:-1] in allowed and last[0][-1] in ".,")
        or any(each.startswith(last[0]) for each in allowed)
    )
    return is_promising and all(number in allowed for number in ended)


def _checked(sheet: Sheet, written: str) -> Description:
    (steps, text), checker = read_target(written), Checker(Outline(sheet))
    return description_of(sheet, steps, [checker.check(each) for each in _SENTENCE_END.split(text) if each])
