"""Compression and Structure (equations 22 and 23), which need no labels."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from keste.evaluation.statements import phrase, row_claims
from keste.extraction.verification.claims import Claim
from keste.types.table import Table

_PLACEHOLDER = re.compile(
    r"(?:col(?:umn)?|field|header|unnamed|value|баған|өріс|мән|столбец|колонка)\W*\d+", re.IGNORECASE
)


def compression(tables: Sequence[Table], published: date | None) -> float:
    """The share of rows that are left when those that say the same are one."""
    rows = [
        frozenset(filter(None, map(_normalised, row_claims(table, row, published))))
        for table in tables
        for row in table.rows
    ]
    return len(set(filter(None, rows))) / len(rows) if rows else 0.0


def structure(tables: Sequence[Table], published: date | None) -> float:
    headers, types, rows = [], [], []
    for table in (table for table in tables if table.rows):
        counts = Counter(header.strip().lower() for header in table.columns)
        headers += [counts[header.strip().lower()] == 1 and _is_meaningful(header) for header in table.columns]
        claims = [row_claims(table, row, published) for row in table.rows]
        for column in range(len(table.columns)):
            if kinds := {row[column].kind for row in claims if column < len(row)} - {"empty"}:
                types.append(len(kinds) == 1 or "figure" not in kinds)
        rows += [len(row) == len(table.columns) for row in table.rows]
    return sum(sum(part) / len(part) for part in (headers, types, rows) if part) / 3


def _is_meaningful(header: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}|\d{4}", header)) and not _PLACEHOLDER.fullmatch(header.strip())


def _normalised(claim: Claim) -> object:
    if claim.kind == "figure":
        return claim.header.lower(), tuple((f.number, f.high, f.unit) for f in claim.readings)
    words = phrase(claim.text)
    return claim.kind != "empty" and (words.keys, words.numbers)
