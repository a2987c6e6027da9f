"""Facts and table rows in one form, so that any of them can be compared with any other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from keste.extraction.schema import MEASURE_NAMES
from keste.extraction.verification.claims import Claim, read_claim
from keste.kazakh.cleaning import clean
from keste.kazakh.forms import is_negative, match_key
from keste.kazakh.periods import to_iso
from keste.kazakh.terms import exact_keys, is_telling, telling_words, words_of
from keste.types.fact import Fact
from keste.types.table import Table

Keys = frozenset[str]
TEXT_FIELDS = ("subject", "event", "period", "scope")

_KEY_LETTERS = 4  # Shorter than for verification, since two right answers may be other forms of one verb.
cell_claim = lru_cache(maxsize=50_000)(read_claim)


@dataclass(frozen=True)
class Amount:
    number: float
    high: float | None
    unit: str


@dataclass(frozen=True)
class Phrase:
    """A field or a cell. Its numbers are kept apart, because those of two periods must agree in full."""

    text: str = ""
    keys: Keys = frozenset()
    numbers: Keys = frozenset()
    is_negative: bool = False
    iso: str | None = None
    exact: Keys = frozenset()


@dataclass(frozen=True, eq=False)
class Statement:
    """One figure and what is said of it. A fact has `fields`; a figure in a table has only `cells` and a header."""

    amount: Amount | None
    text: str
    words: Keys
    period: Phrase
    signature: Keys  # Whole stems and the period, which tell it from the statements around it.
    bound: str | None = None
    direction: str | None = None
    fact: Fact | None = None
    fields: dict[str, Phrase] = field(default_factory=dict)
    cells: tuple[Phrase, ...] = ()
    row: tuple[int, int] | None = None
    column: str | None = None  # For a cell of a user's own schema.


@lru_cache(maxsize=50_000)
def phrase(text: str, iso: str | None = None) -> Phrase:
    cleaned = clean(text).text
    keys = frozenset(match_key(word)[:_KEY_LETTERS] for word in telling_words(cleaned))
    numbers = frozenset(digits.lstrip("0") for digits in re.findall(r"\d+", cleaned))
    return Phrase(text, keys, numbers, any(map(is_negative, words_of(cleaned))), iso, exact_keys(cleaned))


def of_facts(facts: Iterable[Fact], published: date | None) -> list[Statement]:
    """Facts with no figure are passed over."""
    statements = []
    for fact in facts:
        if not (value := fact.value):
            continue
        texts = {"subject": " ".join(piece.text for piece in fact.subject)}
        texts |= {name: span.text if (span := getattr(fact, name)) else "" for name in TEXT_FIELDS[1:]}
        fields = {name: phrase(text) for name, text in texts.items()}
        if fact.period:
            iso = fact.period.iso or to_iso(clean(fact.period.text).text, published, future=fact.status != "reported")
            fields["period"] = phrase(fact.period.text, iso)
        words = fields["subject"].keys | fields["event"].keys | fields["scope"].keys
        signature = _signature([fields[name] for name in ("subject", "event", "scope")], fields["period"])
        amount, direction = Amount(value.number, value.high, value.unit), None if fact.kind == "level" else fact.kind
        statements.append(
            Statement(amount, value.text, words, fields["period"], signature, value.bound, direction, fact, fields)
        )
    return statements


def of_tables(tables: Iterable[Table], published: date | None) -> list[Statement]:
    """A statement for each cell that holds a figure, and one for each row that holds none."""
    return [
        statement
        for number, table in enumerate(tables)
        for at, row in enumerate(table.rows)
        for statement in _of_row(row_claims(table, row, published), (number, at))
    ]


def row_claims(table: Table, row: tuple[str, ...], published: date | None) -> list[Claim]:
    headers = (*table.columns, *[""] * len(row))
    return [cell_claim(cell, header, published) for cell, header in zip(row, headers, strict=False)]


def _of_row(claims: list[Claim], place: tuple[int, int]) -> Iterator[Statement]:
    # A cell that the row has already is no further claim.
    periods = list(dict.fromkeys(phrase(claim.text, claim.iso) for claim in claims if claim.kind == "period"))
    labels = list({phrase(claim.text).exact: phrase(claim.text) for claim in claims if claim.kind == "words"}.values())
    words, cells = Keys().union(*(label.keys for label in labels)), (*labels, *periods)
    figures = [claim for claim in claims if claim.kind == "figure"]
    for claim in figures:
        figure = claim.readings[0]
        amount = Amount(float(figure.number), None if figure.high is None else float(figure.high), figure.unit)
        year = str(min(claim.years)) if len(claim.years) == 1 else None
        period = periods[0] if periods else phrase(year, claim.iso or year) if year else Phrase()
        own = [phrase(claim.words), phrase(claim.header if _is_telling(claim.header) else "")]
        direction = claim.direction or next(
            (each.direction for each in claims if each.kind == "words" and each.direction), None
        )
        signature = _signature([*labels, *own], period)
        yield Statement(
            amount,
            claim.text,
            words.union(*(each.keys for each in own)),
            period,
            signature,
            claim.bound,
            direction,
            cells=cells,
            row=place,
        )
    if cells and not figures:
        period = periods[0] if periods else Phrase()
        yield Statement(None, "", words, period, _signature(labels, period), cells=cells, row=place)


def _signature(phrases: list[Phrase], period: Phrase) -> Keys:
    return Keys().union(*(each.exact for each in phrases), {period.iso} if period.iso else period.exact)


def _is_telling(header: str) -> bool:
    return header not in MEASURE_NAMES.values() and any(map(is_telling, words_of(header)))
