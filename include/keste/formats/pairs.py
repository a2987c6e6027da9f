"""Write a dataset as pairs of a text and its table: the `text`, `table` and `regime` of the paper's release."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.tables.layout import lay_out
from keste.extraction.tables.markdown import escape, table_lines
from keste.formats.extractions import write_lines
from keste.formats.jsonl import to_json
from keste.formats.spreadsheets import Row, csv_lines, write_xlsx
from keste.types.example import Example
from keste.types.table import EMPTY_CELL, REGIMES, Table

_DETAILS = ("url", "title", "published", "author", "abstract", "source", "category")
_FIELDS = ("id", "text", "table", "regime", *_DETAILS, "split", "made_by", "reviewed_by", "review", "facts", "unscored")
_EXCEL_CELL = 32_767

_Pair = dict[str, object]


def pairs_of(examples: Iterable[Example]) -> Iterator[_Pair]:
    """A pair for each regime that the article has. Facts with no tables are shown in a static one."""
    for example in examples:
        article, has_facts = example.article, example.tables is None
        shown = [fact for fact in article.facts if fact.subject]
        tables = example.tables or example.layouts or lay_out(Document(article), [shown], ["static"])
        for regime in [regime for regime in REGIMES if any(table.regime == regime for table in tables)] or ["static"]:
            values = (
                *(article.id, article.text, _markdown(table for table in tables if table.regime == regime), regime),
                *(value and str(value) for value in (getattr(article, name) for name in _DETAILS)),
                *(example.split, example.origin.made_by, ", ".join(example.origin.reviewers) or None),
                "full" if example.origin.is_reviewed else None,
                *((article.facts, article.unscored) if has_facts else (None, None)),
            )
            yield dict(zip(_FIELDS, values, strict=True))


def write_folder(examples: Iterable[Example], folder: Path, card: str) -> None:
    """A Parquet file for each split, and a card: what `datasets.load_dataset(folder)` reads."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    by_split: dict[str, list[_Pair]] = {}
    for pair in map(_flat, pairs_of(examples)):
        by_split.setdefault(str(pair["split"] or "train"), []).append(pair)
    (folder / "data").mkdir(parents=True)
    for split, pairs in by_split.items():
        table = pa.Table.from_pylist(pairs, pa.schema((name, pa.string()) for name in _FIELDS))
        pq.write_table(table, folder / "data" / f"{split}-00000-of-00001.parquet")
    (folder / "README.md").write_text(card, encoding="utf-8")


def _markdown(tables: Iterable[Table]) -> str:
    return (
        "\n\n".join(
            "\n".join([*([f"### {escape(t.title)}"] if t.title else []), *table_lines(t.columns, t.rows)])
            for t in tables
        )
        or EMPTY_CELL
    )


def _flat(pair: _Pair) -> _Pair:
    return {name: to_json(value) if isinstance(value, tuple) else value for name, value in pair.items()}


def _rows(examples: Iterable[Example]) -> list[Row]:
    return [_FIELDS, *(list(_flat(pair).values()) for pair in pairs_of(examples))]


def _xlsx(examples: Iterable[Example], out: BinaryIO) -> None:
    rows = _rows(examples)
    if long := next((row[0] for row in rows if any(len(str(cell)) > _EXCEL_CELL for cell in row)), None):
        raise InputError(f"article {long} does not fit in an Excel cell of {_EXCEL_CELL:,} characters: use CSV or JSON")
    write_xlsx({"pairs": rows}, out)


WRITERS: dict[str, Callable[[Iterable[Example], BinaryIO], None]] = {
    "jsonl": lambda examples, out: write_lines(map(to_json, pairs_of(examples)), out),
    "json": lambda examples, out: write_lines([to_json(list(pairs_of(examples)))], out),
    "csv": lambda examples, out: out.writelines(csv_lines(_rows(examples))),
    "xlsx": _xlsx,
}
