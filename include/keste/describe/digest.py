"""A day's main figures by sector, each as a checked sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from urllib.parse import quote

from keste.describe.describer import describe_sheet
from keste.extraction.schema import SECTOR_NAMES
from keste.extraction.tables.markdown import escape
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.lists import CURRENCIES
from keste.types.fact import SECTORS
from keste.types.record import FactRecord
from keste.types.table import Table

TablesOf = Callable[[str], Iterable[Table]]

_IN_A_SECTOR, _TRIED = 3, 30
_LEAST_CONFIDENCE = 0.7
_URL_MARKS = ":/?#@!$&()*+,;=%"


@dataclass(frozen=True)
class Item:
    text: str
    article_key: str
    record: FactRecord


@dataclass(frozen=True)
class Digest:
    day: date
    sectors: dict[str, list[Item]]

    def markdown(self) -> str:
        lines = [f"# Күннің басты сандары, {self.day}"]
        for sector, items in self.sectors.items():
            lines += ["", f"## {sector}", "", *(f"- {escape(item.text)} {_source(item.record)}" for item in items)]
        return "\n".join(lines) + "\n"


def make_digest(day: date, facts: Iterable[tuple[str, FactRecord]], tables_of: TablesOf) -> Digest:
    """`facts` are that day's, each with the key by which `tables_of` finds its article's tables."""
    by_sector = defaultdict(list)
    for key, record in facts:
        if record.number is not None and (record.confidence or 1) >= _LEAST_CONFIDENCE:
            by_sector[record.sector].append((key, record))
    chosen = {SECTOR_NAMES[sector]: list(_main(by_sector[sector], tables_of)) for sector in SECTORS}
    return Digest(day, {name: items for name, items in chosen.items() if items})


def _main(facts: list[tuple[str, FactRecord]], tables_of: TablesOf) -> Iterator[Item]:
    """One from an article, and one for a figure that several report."""
    seen: set[object] = set()
    for key, record in sorted(facts, key=lambda fact: -_weight(fact[1]))[:_TRIED]:
        marks = {key, (record.number, record.unit)}
        if len(seen) < 2 * _IN_A_SECTOR and seen.isdisjoint(marks):
            for text in islice(_said(record, tables_of(key)), 1):
                seen |= marks
                yield Item(text, key, record)


def _said(record: FactRecord, tables: Iterable[Table]) -> Iterator[str]:
    """The fact's row of the static table, described alone."""
    for table in (each for each in tables if each.regime == "static"):
        for row, sources in zip(table.rows, table.sources, strict=False):
            if any((record.start, record.end) in cell for cell in sources):
                yield from (each.text for each in describe_sheet(Sheet(replace(table, rows=(row,)), "kk")).sentences)


def _weight(record: FactRecord) -> float:
    """A sure, large, early figure that says where and when."""
    digits = len(str(int(abs(record.number or 0))))
    size = digits / 6 if record.unit in CURRENCIES else 1 if record.unit == "%" else digits / 4
    return 3 * (record.confidence or 1) + size + (bool(record.scope) + bool(record.period)) / 2 + (record.start < 500)


def _source(record: FactRecord) -> str:
    name = escape(record.title or record.article_id)
    is_linkable = record.url and record.url.lower().startswith(("http://", "https://"))
    return f"([{name}](<{quote(record.url or '', safe=_URL_MARKS)}>))" if is_linkable else f"({name})"
