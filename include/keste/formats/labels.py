"""Read articles labelled with facts."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from keste.errors import InputError
from keste.formats.articles import read_with_records
from keste.formats.records import Record
from keste.types.article import Article, LabelledArticle, Refusal

_Value = TypeVar("_Value")
_LABELLED = TypeAdapter(LabelledArticle)


def read_labelled(paths: Iterable[str | Path]) -> list[LabelledArticle]:
    """All or nothing: a model or a score made from part of a file would mislead."""
    return [to_labelled(record, article) for record, article in read_with_records(paths)]


def to_labelled(record: Record, article: Article | Refusal) -> LabelledArticle:
    if isinstance(article, Refusal):
        raise InputError(str(article))
    labels = {"facts": record.fields.get("facts"), "unscored": record.fields.get("unscored") or ()}
    labelled = validated(_LABELLED, vars(article) | labels, record)
    for span in (span for fact in labelled.facts for span in fact.spans()):
        if not span.quotes(article.text):
            raise InputError(f"{record.where}: {span.text!r} is not what the text has at {span.start}:{span.end}")
    return labelled


def validated(kind: TypeAdapter[_Value], fields: object, record: Record) -> _Value:
    try:
        return kind.validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{record.where}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
