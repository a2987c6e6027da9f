"""Ask a question of some tables, and show what the answer rests on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Protocol

from keste.ask import check_question
from keste.ask.reader.config import BUNDLED
from keste.batching import batched
from keste.describe.outline import Outline
from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.schema import STATIC_COLUMNS
from keste.extraction.tables.sheet import Sheet, is_filled
from keste.types.article import Article, Refusal
from keste.types.fact import Span
from keste.types.question import Answer, CellSource, Question
from keste.types.table import Table
from keste.workflows.serving import serving_backend, serving_folder

if TYPE_CHECKING:
    from keste.ask.reader.reader import EncoderReader
    from keste.store.facts import StoredFact
    from keste.store.store import Store

READERS = ("encoder", "decoder")
_RANKS = {2: "second ", 3: "third "}
_LOADING = Lock()


class Reader(Protocol):
    def answer(self, asked: Sequence[tuple[str, Sheet]]) -> list[Answer]: ...


@dataclass(frozen=True)
class Found:
    """An answer with the table that its cells are in. From the whole store, each row is one of the `facts`."""

    answer: Answer
    table: Table | None = None
    facts: Sequence["StoredFact"] = ()


def serving_reader(store: "Store | None", kind: str = "encoder") -> Reader:
    if kind not in READERS:
        raise InputError(f"there is no reader {kind!r}; choose from: {', '.join(READERS)}")
    if kind == "encoder":
        return encoder_reader(serving_folder(store, "reader") or BUNDLED)
    from keste.ask.decoder import DecoderReader

    return DecoderReader(serving_backend(store, "answerer"))


def encoder_reader(folder: Path) -> "EncoderReader":
    """It stays loaded."""
    with _LOADING:
        return _loaded(folder)


@lru_cache(maxsize=2)
def _loaded(folder: Path) -> "EncoderReader":
    from keste.ask.reader.reader import EncoderReader

    return EncoderReader(folder)


def ask_tables(reader: Reader, question: str, tables: Sequence[Table]) -> Found:
    """The surest answer that any of them gives."""
    check_question(question)
    answers = reader.answer([(question, Sheet(table)) for table in tables])
    found = (Found(answer, table) for answer, table in zip(answers, tables, strict=True) if answer.cells)
    return max(found, key=lambda each: each.answer.confidence or 0, default=Found(Answer()))


def ask_each(reader: Reader, items: Iterable[Question | Refusal]) -> Iterator[tuple[Question, Answer] | Refusal]:
    """In the order of the input, with each refusal in its place."""
    for batch in batched(items, 100):
        answers = iter(
            reader.answer([(each.question, Sheet(each.table)) for each in batch if isinstance(each, Question)])
        )
        yield from ((each, next(answers)) if isinstance(each, Question) else each for each in batch)


def sources_of(found: Found, article: Article | None = None) -> list[CellSource]:
    if not (table := found.table):
        return []
    document = Document(article) if article else None
    naming = [at for at in Outline(Sheet(table)).naming_columns if table.columns[at] != STATIC_COLUMNS["sector"]]
    sources = []
    for row, column in found.answer.cells:
        cells = table.rows[row]
        first = next((at for at in naming if is_filled(cells[at])), column)
        name = None if first == column else cells[first]
        source = CellSource(row, column, table.columns[column], cells[column], row_name=name)
        if found.facts:
            record = found.facts[row].record
            source = replace(
                source, sentence=record.sentence, article=record.url or record.article_id, start=record.start
            )
        elif document and table.sources and (ranges := table.sources[row][column]):
            source = replace(source, sentence=document.sentence_of(Span("", *ranges[0])).text, start=ranges[0][0])
        sources.append(source)
    return sources


def caveat(found: Found) -> str | None:
    """What a reader must know of a computed answer."""
    if found.answer.operation in ("none", "cell"):
        return None
    among = f", among the {len(found.facts)} stored facts that match the question best" if found.facts else ""
    return f"The {_RANKS.get(found.answer.rank, '')}{found.answer.operation} of these cells{among}:"
