"""What the model is shown at one time: a cluster of sentences, or a part of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from keste.extraction.ablations import Ablation
from keste.extraction.anchors import has_surface_cue
from keste.extraction.document import Document, Sentence
from keste.extraction.generative.schema import Schema
from keste.extraction.themes import ThemeFinder
from keste.kazakh.sentences import Range
from keste.types.table import Source

_SHORTEST_HALVED = 200  # characters


@dataclass(frozen=True)
class Passage:
    """`ranges` are its sentences, in the document's cleaned text."""

    document: Document = field(repr=False)
    ranges: tuple[Range, ...]

    @property
    def text(self) -> str:
        return " ".join(self.document.text[start:end] for start, end in self.ranges)

    @property
    def sources(self) -> list[Source]:
        return [(span.start, span.end) for span in (self.document.span(*each) for each in self.ranges)]

    def halves(self) -> list["Passage"]:
        """None of them, where it is too short to be the reason that an answer was cut off."""
        if len(self.text) < _SHORTEST_HALVED:
            return []
        (start, end), *others = self.ranges
        ranges = self.ranges if others else tuple(_cut(self.document, start, end, (end - start) * 2 // 3))
        middle = len(ranges) // 2
        return [Passage(self.document, ranges[:middle]), Passage(self.document, ranges[middle:])]


def find_passages(
    documents: Sequence[Document], schema: Schema, themes: ThemeFinder, ablation: Ablation | None = None
) -> list[list[Passage]]:
    """Each document's clusters that have an anchor, split where they are long. Training uses this too."""
    texts = [[s for s in document.sentences if not (s.is_teaser and schema.is_kazakh)] for document in documents]
    if ablation == "literal_filters":
        texts = [themes.in_literal_chunks(sentences) for sentences in texts]
    is_whole = ablation == "no_clustering" or schema.single_row
    all_clusters = [[text] for text in texts] if is_whole else themes.find_themes(texts)
    return [
        [
            passage
            for cluster in clusters
            # The cues are Kazakh ones, and a user's own columns may quote what has none.
            if not schema.has_papers_columns or any(map(has_surface_cue, cluster))
            for passage in _packed(document, cluster, schema.sampling.passage_characters)
        ]
        for document, clusters in zip(documents, all_clusters, strict=True)
    ]


def _packed(document: Document, sentences: Sequence[Sentence], most: int) -> Iterator[Passage]:
    ranges: list[Range] = []
    length = 0
    for start, end in (piece for sentence in sentences for piece in _cut(document, sentence.start, sentence.end, most)):
        if ranges and length + end - start > most:
            yield Passage(document, tuple(ranges))
            ranges, length = [], 0
        ranges.append((start, end))
        length += end - start + 1
    if ranges:
        yield Passage(document, tuple(ranges))


def _cut(document: Document, start: int, end: int, most: int) -> Iterator[Range]:
    """An overlong sentence in pieces, each from the start of a word that is no part of a figure."""
    cuts = [start]
    while end - cuts[-1] > most:
        window = document.text[cuts[-1] : cuts[-1] + most]
        joints = [joint.end() for joint in re.finditer(r"[,;] |(?<!\S)[^\W\d]{8,} ", window)]
        cuts.append(cuts[-1] + max(joints, default=window.rfind(" ") + 1 or most))
    return pairwise([*cuts, end])
