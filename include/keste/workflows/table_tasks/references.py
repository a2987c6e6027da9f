"""Turn reference descriptions into what a model is shown and should write."""

from collections.abc import Collection, Sequence

from keste.describe.blueprints import blueprint_of, target_text
from keste.describe.prompt import request_for
from keste.errors import InputError
from keste.extraction.generative.translation import translate_texts
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import Language, known_language
from keste.store.store import Store
from keste.training.pairs import Pair
from keste.types.description import Described, Step
from keste.workflows.serving import serving_backend


def description_pairs(store: Store, items: Sequence[Described], methods: Collection[str]) -> list[Pair]:
    """One for each reference. Its blueprint is made from the English one of its group, where that has as many."""
    sheets = [Sheet(item.table, known_language(item.lang)) for item in items]
    english = {
        item.group: item for item, sheet in zip(items, sheets, strict=True) if item.group and sheet.language == "en"
    }
    pairs = []
    for item, sheet in zip(items, sheets, strict=True):
        parallel = english.get(item.group or "")
        source = parallel if parallel and len(parallel.references) == len(item.references) else item
        for reference, original in zip(item.references, source.references, strict=True):
            steps = blueprint_of(original, sheet.language if source is item else "en") if methods else None
            if steps and source is not item and "translated_blueprints" in methods:
                steps = _translated(store, steps, sheet.language)
            pairs.append(Pair(request_for(sheet), target_text(steps, reference, sheet.language)))
    if items and not pairs:
        raise InputError("the dataset has no `references` to learn from")
    return pairs


def _translated(store: Store, steps: Sequence[Step], language: Language) -> list[Step]:
    texts = translate_texts(serving_backend(store), [text for s in steps for text in (s.question, s.answer)], language)
    return [
        Step(question, answer) for question, answer in zip(texts[::2], texts[1::2], strict=True) if question and answer
    ]
