"""What the linker reads of a document: its words, their tokens, and where the figures stand."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from keste.extraction.anchors import has_surface_cue
from keste.extraction.document import Document, Sentence
from keste.extraction.encoder import Window
from keste.extraction.linker.config import LinkerConfig
from keste.kazakh.figure import Figure
from keste.kazakh.sentences import Range
from keste.types.fact import UNITS

WORD_MARKS = ("figure", "period", "capital", "opens sentence", "comma")


@dataclass(frozen=True)
class Reading:
    """Tensors named for words have one row a word; those named for figures, one row a figure."""

    document: Document
    figures: list[Figure]
    words: list[Range]
    windows: list[Window]
    word_tokens: Tensor  # First and last token, counted through all windows without their special tokens.
    word_marks: Tensor
    word_sentences: Tensor
    figure_words: Tensor  # First and last word.
    figure_units: Tensor

    def words_in(self, start: int, end: int) -> range:
        return _overlapping(self.words, start, end)

    def word(self, at: int) -> str:
        return self.document.text[slice(*self.words[at])]


def sentences_to_read(document: Document, config: LinkerConfig) -> list[Sentence]:
    """Those with a figure, the one before each, the first, and earlier ones in reach that name a place or time."""
    chosen: list[Sentence] = []
    reach, needs_previous = 0, False
    own = [sentence for sentence in document.sentences if not sentence.is_teaser]
    for sentence in reversed(own):
        is_opening = sentence is own[0] and bool(chosen)
        if sentence.figures or needs_previous or is_opening or (reach > 0 and has_surface_cue(sentence)):
            chosen.append(sentence)
            reach = config.words_before if sentence.figures else reach - len(sentence.words)
        needs_previous = bool(sentence.figures)
    return chosen[::-1]


def read(document: Document, sentences: Sequence[Sentence], tokenizer: Tokenizer, config: LinkerConfig) -> Reading:
    texts = [_in_usual_case(sentence.text) for sentence in sentences]
    encoded = tokenizer.encode_batch(texts, add_special_tokens=False)
    token_ends = np.array(
        [s.start + end for s, tokens in zip(sentences, encoded, strict=True) for _, end in tokens.offsets]
    )
    words = [word for sentence in sentences for word in sentence.words]
    starts, ends = np.array(words).T
    first = np.searchsorted(token_ends, starts, side="right")
    last = np.maximum(first, np.searchsorted(token_ends, ends, side="left"))
    figures = [figure for sentence in sentences for figure in sentence.figures]
    figure_words = [_overlapping(words, figure.start, figure.end) for figure in figures]
    return Reading(
        document,
        figures,
        words,
        _windows([tokens.ids for tokens in encoded], config.window_tokens),
        word_tokens=torch.from_numpy(np.stack([first, last], axis=1)).clamp(max=len(token_ends) - 1),
        word_marks=_marks(document.text, sentences, words),
        word_sentences=torch.tensor([sentence.index for sentence in sentences for _ in sentence.words]),
        figure_words=torch.tensor([(span[0], span[-1]) for span in figure_words], dtype=torch.long).view(-1, 2),
        figure_units=torch.tensor([UNITS.index(figure.unit) for figure in figures], dtype=torch.long),
    )


def _in_usual_case(text: str) -> str:
    """The tokenizer breaks a word in capitals into single letters."""
    return text[0] + text[1:].lower() if text.isupper() else text


def _overlapping(words: list[Range], start: int, end: int) -> range:
    return range(
        bisect_right(words, start, key=lambda word: word[1]), bisect_left(words, end, key=lambda word: word[0])
    )


def _windows(sentences: list[list[int]], size: int) -> list[Window]:
    """Whole sentences packed in order. One that is longer than a window is cut."""
    windows: list[list[int]] = [[]]
    for tokens in sentences:
        for at in range(0, len(tokens), size):
            piece = tokens[at : at + size]
            if len(windows[-1]) + len(piece) > size:
                windows.append([])
            windows[-1] += piece
    return [tuple(window) for window in windows]


def _marks(text: str, sentences: Sequence[Sentence], words: list[Range]) -> Tensor:
    marks = {name: np.zeros(len(words), dtype=np.float32) for name in WORD_MARKS}
    for sentence in sentences:
        for name, ranges in ("figure", [(f.start, f.end) for f in sentence.figures]), ("period", sentence.periods):
            for start, end in ranges:
                marks[name][_overlapping(words, start, end)] = 1
    marks["capital"][:] = [text[start].isupper() for start, _ in words]
    marks["comma"][:] = [text[start] in ",;:" for start, _ in words]
    marks["opens sentence"][[0, *accumulate(len(sentence.words) for sentence in sentences[:-1])]] = 1
    return torch.from_numpy(np.stack(list(marks.values()), axis=1))
