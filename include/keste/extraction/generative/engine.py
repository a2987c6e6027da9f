"""The generative engine: passages → samples → a vote → one schema → verification."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from keste.caching import Cache
from keste.extraction.ablations import Ablation
from keste.extraction.document import Document
from keste.extraction.generative import prompts
from keste.extraction.generative.answers import read_answer
from keste.extraction.generative.backends import Request
from keste.extraction.generative.backends.cached import CachedBackend
from keste.extraction.generative.grounding import Grounder
from keste.extraction.generative.merging import merged
from keste.extraction.generative.passages import Passage, find_passages
from keste.extraction.generative.schema import Schema
from keste.extraction.generative.setup import Generation
from keste.extraction.generative.voting import vote
from keste.extraction.themes import ThemeFinder
from keste.types.fact import Fact
from keste.types.table import REGIMES, Extraction, Failure, Regime, Table


@dataclass
class _Written:
    """What the model made of one document. The tables are by the start of their passage."""

    tables: dict[Regime, dict[int, list[Table]]] = field(default_factory=lambda: defaultdict(dict))
    failures: list[Failure] = field(default_factory=list)


class GenerativeEngine:
    def __init__(self, generation: Generation, themes: ThemeFinder, cache: Cache | None) -> None:
        self._generation, self._themes = generation, themes
        generators = {generation.generator(regime) for regime in REGIMES}
        self._backends = {each: CachedBackend(each, generation.server, cache) for each in generators}

    def extract(
        self, documents: Sequence[Document], regimes: Sequence[Regime], ablation: Ablation | None
    ) -> list[Extraction]:
        passages = [p for own in find_passages(documents, self._generation.schema, self._themes, ablation) for p in own]
        written = {document: _Written() for document in documents}
        for regime in regimes:
            waiting = passages
            while waiting:
                waiting = self._write(waiting, regime, ablation, written)
        return [self._verified(document, written[document]) for document in documents]

    def count_calls(self, documents: Sequence[Document], regime: Regime) -> int:
        """The answers that are not in the cache yet."""
        schema, backend = self._generation.schema_for(regime), self._backends[self._generation.generator(regime)]
        requests = (
            _request(schema, regime, p, None) for own in find_passages(documents, schema, self._themes) for p in own
        )
        return sum(request.samples for request in requests if not backend.has(request))

    def _write(
        self, passages: list[Passage], regime: Regime, ablation: Ablation | None, written: dict[Document, _Written]
    ) -> list[Passage]:
        """Returns the halves of the passages whose answers did not fit."""
        schema, again = self._generation.schema_for(regime), []
        requests = [_request(schema, regime, passage, ablation) for passage in passages]
        answers = self._backends[self._generation.generator(regime)].answer(requests)
        for passage, completions in zip(passages, answers, strict=True):
            read = [read_answer(completion, schema, regime) for completion in completions]
            samples = [each.tables for each in read if each.tables is not None]
            faults = Counter(each.fault for each in read if each.fault)
            # Cut answers are the long ones, so the rest would be a vote among those that left facts out.
            halves = passage.halves() if 2 * faults["truncated"] > len(read) else []
            own, sources = written[passage.document], tuple(passage.sources)
            is_lost = not samples and not halves
            own.failures += [Failure(kind, regime, count, is_lost, sources) for kind, count in faults.items()]
            if samples and not halves:
                own.tables[regime][passage.ranges[0][0]] = vote(samples, schema)
            again += halves
        return again

    def _verified(self, document: Document, written: _Written) -> Extraction:
        tables, removed, repeats = [], [], []
        facts: dict[object, Fact] = {}
        for regime, by_passage in written.tables.items():
            grounder = Grounder(document, schema := self._generation.schema_for(regime))
            tables += grounder.ground(merged((t for start in sorted(by_passage) for t in by_passage[start]), schema))
            removed += grounder.removed
            repeats += grounder.repeats
            for fact in grounder.facts:  # Where both regimes give a figure, the static table's reading stands.
                facts.setdefault(fact.place.start, fact)
        ordered = tuple(sorted(facts.values(), key=lambda fact: fact.place.start))
        unsaid = tuple(dict.fromkeys(value for value in repeats if value.start not in facts))
        return Extraction(document.article.id, ordered, tuple(tables), tuple(removed), unsaid, tuple(written.failures))


def _request(schema: Schema, regime: Regime, passage: Passage, ablation: Ablation | None) -> Request:
    sampling = schema.sampling
    samples, temperature = (1, 0.0) if ablation == "no_vote" else (sampling.samples, sampling.temperature)
    return Request(
        prompts.messages(schema, regime, passage, reasons=ablation != "no_reasoning"),
        samples,
        temperature,
        sampling.max_tokens,
        prompts.grammar(schema, regime) if sampling.grammar else None,
        about=passage.document.digest,
    )
