"""Keste's values as JSON."""

import json
from dataclasses import is_dataclass
from datetime import date

from pydantic import TypeAdapter

from keste.types.table import Extraction

_EXTRACTION = TypeAdapter(Extraction)


def to_json(value: object) -> str:
    """One line. Unicode's own line separators are escaped too, since some readers split at them."""
    line = json.dumps(value, ensure_ascii=False, default=_plain, allow_nan=False)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def read_extraction(data: bytes) -> Extraction:
    return _EXTRACTION.validate_json(data)


def _plain(value: object) -> object:
    if is_dataclass(value):
        return vars(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")
