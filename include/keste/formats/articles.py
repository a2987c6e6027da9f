"""Read articles from users' files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from keste.corpus.screening import find_fault
from keste.errors import InputError
from keste.formats.records import Record, read_records
from keste.kazakh.dates import read_date
from keste.types.article import Article, Refusal

_DETAILS = ("url", "title", "author", "abstract", "source", "category")
_LONGEST_DETAIL = 2000


def read_articles(paths: Iterable[str | Path], *, any_language: bool = False) -> Iterator[Article | Refusal]:
    """Each article in order or, in its place, why it cannot be used."""
    return (article for _, article in read_with_records(paths, any_language=any_language))


def read_with_records(
    paths: Iterable[str | Path], *, any_language: bool = False
) -> Iterator[tuple[Record, Article | Refusal]]:
    for path in paths:
        try:
            record = None
            for record in read_records(path):
                yield record, to_article(record, any_language=any_language)
            if record is None:
                raise InputError(f"{path}: the file holds no article")
        except InputError as error:
            yield Record(str(path), {}), Refusal("", str(error))


def to_article(record: Record, *, any_language: bool = False) -> Article | Refusal:
    fields = record.fields
    details = {name: _detail(fields.get(name)) for name in _DETAILS}
    article_id = record_id(record) or Path(record.where).name
    text = fields.get("text")
    if record.fault or not isinstance(text, str):
        cause = (
            "the text is empty" if "text" in fields and text is None else "there is no `text`, or it is not a string"
        )
        return Refusal(article_id, record.fault or cause, record.where)
    if fault := find_fault(text, any_language=any_language):
        return Refusal(article_id, fault, record.where)
    try:
        published = read_date(fields["published"]) if _detail(fields.get("published")) else None
    except ValueError as error:
        return Refusal(article_id, str(error), record.where)
    return Article(text, article_id, published=published, **details)


def record_id(record: Record) -> str | None:
    return _detail(record.fields.get("id")) or _detail(record.fields.get("url"))


def _detail(value: object) -> str | None:
    """One line of text that any database takes."""
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    text = "" if value is None else str(value).replace("\x00", "").encode(errors="replace").decode()
    return " ".join(text.split())[:_LONGEST_DETAIL] or None
