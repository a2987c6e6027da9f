"""Self-consistency (equation 12), fact by fact: long tables are never the same twice, but their facts are."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from keste.extraction.generative.merging import merged
from keste.extraction.generative.schema import Schema, folded
from keste.extraction.verification.claims import read_claim
from keste.kazakh.terms import exact_keys, keys
from keste.types.table import EMPTY_CELL, Table


@dataclass(frozen=True)
class _Ballot:
    """One sample's vote for one fact: the cells that state it, and the words, period and unit that go with it."""

    fact: Hashable
    sample: int
    table: int
    row: int
    columns: tuple[int, ...]
    details: frozenset[str] = frozenset()


def vote(samples: Sequence[Sequence[Table]], schema: Schema) -> list[Table]:
    """The facts that over half of the samples give, laid out as by the sample that has most of them."""
    ballots = [ballot for number, tables in enumerate(samples) for ballot in _ballots(number, tables, schema)]
    by_fact = defaultdict(list)
    for ballot in ballots:
        by_fact[ballot.fact].append(ballot)
    winning = [cast for cast in by_fact.values() if 2 * len(cast) > len(samples)]
    wins = Counter(ballot.sample for cast in winning for ballot in cast)
    chosen = {_typical(sorted(cast, key=lambda ballot: -wins[ballot.sample])) for cast in winning}

    rows: dict[tuple[int, int], dict[int, list[str]]] = defaultdict(dict)
    for ballot in sorted(chosen, key=lambda ballot: (-wins[ballot.sample], ballot.sample, ballot.table, ballot.row)):
        rows[ballot.sample, ballot.table][ballot.row] = list(samples[ballot.sample][ballot.table].rows[ballot.row])
    for ballot in set(ballots) - chosen:
        if cells := rows.get((ballot.sample, ballot.table), {}).get(ballot.row):
            for column in ballot.columns:
                cells[column] = EMPTY_CELL
    kept = [replace(samples[s][t], rows=tuple(map(tuple, own.values()))) for (s, t), own in rows.items()]
    return merged(kept, schema)


def _typical(cast: Sequence[_Ballot]) -> _Ballot:
    """The first ballot that lacks least of what most of them say, so that a figure does not keep one sample's slip."""
    counts = Counter(detail for ballot in cast for detail in ballot.details)
    usual = {detail for detail, count in counts.items() if 2 * count > len(cast)}
    return min(cast, key=lambda ballot: len(usual - ballot.details))


def _ballots(sample: int, tables: Sequence[Table], schema: Schema) -> Iterator[_Ballot]:
    seen: Counter[Hashable] = Counter()
    for number, table in enumerate(tables):
        for at, row in enumerate(table.rows):
            if row in table.rows[:at]:
                continue
            for fact, columns, details in _facts(table, row, schema):
                seen[fact] += 1  # An article may give the same number for two things.
                yield _Ballot((fact, seen[fact]), sample, number, at, columns, details)


def _facts(
    table: Table, row: Sequence[str], schema: Schema
) -> Iterator[tuple[Hashable, tuple[int, ...], frozenset[str]]]:
    filled = [at for at, cell in enumerate(row) if any(map(str.isalnum, cell))]
    if not schema.is_kazakh or (schema.single_row and table.regime == "static"):
        name = None if schema.single_row else re.sub(r"\W.*", "", folded(row[0]).removeprefix("the "))
        for at in filled:
            if not (name is not None and at == 0 and len(filled) > 1):  # A row's name stands or falls with its cells.
                header = folded(table.columns[at])  # A dynamic one is worded anew by each sample.
                yield (name, table.regime == "static" and header, folded(row[at])), (at,), frozenset([header])
        return
    claims = [read_claim(cell, header, None) for cell, header in zip(row, table.columns, strict=True)]
    words = exact_keys(" ".join(claim.text for claim in claims if claim.kind in ("words", "period")))
    figures = [at for at, claim in enumerate(claims) if claim.kind == "figure"]
    for at in figures or [at for at, claim in enumerate(claims) if claim.kind == "words" and claim.readings][:1]:
        claim, figure = claims[at], claims[at].readings[0]
        marks = row[at].removeprefix(claim.text)
        details = words | exact_keys(f"{claim.words} {claim.header}") | {figure.unit, f"{claim.bound}{marks}"}
        yield (abs(figure.number), figure.high), (at,), details
    if words and not any(claim.readings for claim in claims if claim.kind != "period"):
        yield keys(" ".join(claim.text for claim in claims if claim.kind == "words")), tuple(filled), words
