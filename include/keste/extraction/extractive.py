"""The extractive engine: the grammar proposes figures, and the linker makes facts of them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from keste.extraction.ablations import Ablation
from keste.extraction.anchors import find_anchors
from keste.extraction.document import Document
from keste.extraction.links import linked_fact
from keste.extraction.repeats import without_repeats
from keste.extraction.tables.layout import group_facts, lay_out
from keste.extraction.themes import ThemeFinder
from keste.extraction.verification.facts import verify_facts
from keste.types.fact import Fact
from keste.types.table import Extraction, Regime

if TYPE_CHECKING:
    from keste.extraction.linker.linker import Linker


class ExtractiveEngine:
    def __init__(self, weights: Path, themes: ThemeFinder) -> None:
        self._weights, self._themes = weights, themes

    def extract(
        self, documents: Sequence[Document], regimes: Sequence[Regime], ablation: Ablation | None
    ) -> list[Extraction]:
        verified = list(map(verify_facts, documents, self._propose(documents, ablation)))
        kept = [without_repeats(document, facts) for document, (facts, _) in zip(documents, verified, strict=True)]
        is_clustered = "dynamic" in regimes and ablation != "no_clustering"
        themes = group_facts(self._themes, documents, kept) if is_clustered else [[facts] for facts in kept]
        extractions = []
        for document, (facts, removed), own, own_themes in zip(documents, verified, kept, themes, strict=True):
            repeats = tuple(fact.value for fact in sorted({*facts} - {*own}, key=_start) if fact.value)
            tables = lay_out(document, own_themes, regimes)
            extractions.append(Extraction(document.article.id, tuple(own), tables, tuple(removed), repeats))
        return extractions

    def doubts(self, documents: Sequence[Document]) -> list[float]:
        return self._linker.doubts(documents)

    @cached_property
    def _linker(self) -> "Linker":
        from keste.extraction.linker.linker import Linker

        return Linker(self._weights)

    def _propose(self, documents: Sequence[Document], ablation: Ablation | None) -> list[list[Fact]]:
        if not any(document.figures for document in documents):
            return [[] for _ in documents]
        linked = self._linker.link(documents, use_names=ablation != "no_ner")
        proposed = [[linked_fact(d, link) for link in found.links] for d, found in zip(documents, linked, strict=True)]
        return list(map(self._filtered_literally, documents, proposed)) if ablation == "literal_filters" else proposed

    def _filtered_literally(self, document: Document, facts: list[Fact]) -> list[Fact]:
        chunked = self._themes.in_literal_chunks(document.sentences) if facts else []
        names = self._linker.link([document], whole=True)[0].entities if chunked else ()
        kept = [sentence for sentence in find_anchors(document, names, literal=True) if sentence in chunked]
        return [fact for fact in facts if document.sentence_of(fact.place) in kept]


def _start(fact: Fact) -> int:
    return fact.place.start
