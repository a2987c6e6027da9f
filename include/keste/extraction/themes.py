"""Stages 3 and 5 together: from sentences to themes, by the paper's sentence embeddings."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from keste.extraction.chunks import FEWEST_SENTENCES, Vectors, find_chunks
from keste.extraction.clusters import find_clusters
from keste.extraction.document import Sentence

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
REVISION = "4328cf26390c98c5e3c738b4460a05b95f4911f5"


class ThemeFinder:
    def find_themes(self, texts: Sequence[Sequence[Sentence]]) -> list[list[list[Sentence]]]:
        """For each text, its sentences by theme. Each sentence is in exactly one."""
        # Too few sentences for two chunks are one theme, whatever their embeddings say.
        long_enough = [sentences if len(sentences) >= 2 * FEWEST_SENTENCES else () for sentences in texts]
        vectors = self.embed([sentence for sentences in long_enough for sentence in sentences])
        themes = []
        for sentences, own in zip(texts, np.split(vectors, np.cumsum([len(s) for s in long_enough])), strict=False):
            clusters = find_clusters(own, find_chunks(own)) if len(own) else [list(range(len(sentences)))]
            themes.append([[sentences[at] for at in cluster] for cluster in clusters if cluster])
        return themes

    def in_literal_chunks(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Those that the paper's own rule for chunks keeps."""
        chunks = find_chunks(self.embed(sentences), literal=True) if sentences else []
        return [sentences[at] for chunk in chunks for at in chunk]

    def embed(self, sentences: Sequence[Sentence]) -> Vectors:
        if not sentences:
            return np.empty((0, 0), np.float32)
        texts = [sentence.text for sentence in sentences]
        return np.asarray(self._model.encode(texts, batch_size=16, normalize_embeddings=True, show_progress_bar=False))

    @cached_property
    def _model(self) -> "SentenceTransformer":
        from sentence_transformers import SentenceTransformer

        from keste.extraction.pretrained import best_device, loading

        with loading(MODEL):
            model: SentenceTransformer = SentenceTransformer(MODEL, revision=REVISION, device=str(best_device()))
        return model
