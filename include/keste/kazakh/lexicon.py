"""Word lists from `data/`, and the patterns made from them."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("keste.kazakh") / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, the longest first so that `шаршы метр` beats `шаршы`."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(map(re.escape, ordered)) + ")"


def inverted(groups: dict[str, list[str]]) -> dict[str, str]:
    return {member: name for name, members in groups.items() for member in members}


def words(entries: Iterable[str]) -> str:
    """A pattern for any of the entries as whole words, where a trailing * stands for any ending."""
    return r"\b" + any_of(entries).replace(r"\*", r"\w*") + r"\b"
