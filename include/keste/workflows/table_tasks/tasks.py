"""What sets questions and descriptions apart, for the steps that they share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from keste.ask.decoder import DecoderReader
from keste.ask.reader.config import BUNDLED
from keste.describe.describer import describe_sheet
from keste.evaluation.answers import right_text, score_answer
from keste.evaluation.descriptions import score_description, whole_text
from keste.evaluation.report import Line
from keste.extraction.generative.backends.cached import CachedBackend
from keste.extraction.generative.setup import Generator
from keste.extraction.tables.sheet import Sheet
from keste.formats.table_records import read_described, read_questions
from keste.kazakh.language import known_language
from keste.store.cache import StoredCache
from keste.store.store import Store
from keste.types.article import Refusal
from keste.types.description import Described, Description
from keste.types.question import Answer, Question
from keste.workflows.ask import Reader, encoder_reader, serving_reader
from keste.workflows.describe import learned_describer

_Item = TypeVar("_Item", Question, Described)
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class System:
    """A `folder` has a trained model. With none it is the `base` model, or else the default for the target."""

    target: str
    folder: Path | None = None
    base: Generator | None = None


@dataclass(frozen=True)
class TableTask(Generic[_Item, _Result]):
    """The first of the `deciding` measures ranks the worst records. `targets` starts with the default."""

    labels: str
    targets: tuple[str, ...]
    deciding: tuple[str, ...]
    items: TypeAdapter[list[_Item]]
    results: TypeAdapter[list[_Result]]
    read: Callable[[str | Path], Iterator[_Item | Refusal]]
    predict: Callable[[Store, System, Sequence[_Item]], list[_Result]]
    score: Callable[[_Item, _Result], dict[str, float]]
    shown: Callable[[_Item, _Result], tuple[str | None, Line]]

    def load(self, store: Store, key: str) -> list[_Item]:
        return self.items.validate_json(store.objects.get(key))

    def put(self, store: Store, items: Sequence[_Item]) -> str:
        return store.objects.put("datasets", self.items.dump_json(list(items), exclude_defaults=True), ".json")


def _answer(store: Store, system: System, questions: Sequence[Question]) -> list[Answer]:
    generator = Generator.adapted(system.folder) if system.folder and system.target == "answerer" else system.base
    reader: Reader
    if system.target == "reader":
        reader = encoder_reader(system.folder or BUNDLED)
    elif generator:
        reader = DecoderReader(CachedBackend(generator, None, StoredCache(store.database)))
    else:
        reader = serving_reader(store, "decoder")
    return reader.answer([(each.question, Sheet(each.table)) for each in questions])


def _describe(_: Store, system: System, items: Sequence[Described]) -> list[Description]:
    sheets = [Sheet(item.table, known_language(item.lang)) for item in items]
    return learned_describer(system.folder).describe(sheets) if system.folder else list(map(describe_sheet, sheets))


def _shown_answer(question: Question, given: Answer) -> tuple[str | None, Line]:
    return question.question, Line(right_text(question), given.answer, None)


def _shown_description(item: Described, made: Description) -> tuple[str | None, Line]:
    faults = "; ".join(each.fault or "" for each in made.withheld)
    return item.table.title, Line(next(iter(item.references), None), whole_text(made), faults or None)


QUESTIONS = TableTask(
    "questions",
    ("reader", "answerer"),
    ("em", "f1"),
    TypeAdapter(list[Question]),
    TypeAdapter(list[Answer]),
    read_questions,
    _answer,
    score_answer,
    _shown_answer,
)
DESCRIPTIONS = TableTask(
    "descriptions",
    ("describer",),
    ("chrf", "attributable"),
    TypeAdapter(list[Described]),
    TypeAdapter(list[Description]),
    read_described,
    _describe,
    score_description,
    _shown_description,
)
TASKS: dict[str, TableTask[Any, Any]] = {QUESTIONS.labels: QUESTIONS, DESCRIPTIONS.labels: DESCRIPTIONS}
