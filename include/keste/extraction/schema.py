"""The headers and closed vocabularies of the tables, from `schema.toml`."""

import tomllib
from importlib.resources import files

from keste.kazakh.lexicon import inverted

_SCHEMA = tomllib.loads((files("keste.extraction") / "schema.toml").read_text(encoding="utf-8"))

AND_OTHERS: str = _SCHEMA["and_others"]
OTHER_FIGURES: str = _SCHEMA["other_figures"]
MONEY_NOUN: str = _SCHEMA["money"]
STATIC_COLUMNS: dict[str, str] = _SCHEMA["static"]
COLUMN_MEANINGS: dict[str, str] = _SCHEMA["meanings"]
OTHER_HEADERS: dict[str, tuple[str, ...]] = _SCHEMA["other_headers"]
DYNAMIC_COLUMNS: dict[str, str] = _SCHEMA["dynamic"]
MEASURE_NAMES = inverted(_SCHEMA["measures"])
MARKS: dict[str, str] = _SCHEMA["marks"]
BOUND_SIGNS: dict[str, str] = _SCHEMA["bounds"]
SECTOR_NAMES: dict[str, str] = _SCHEMA["sectors"]
