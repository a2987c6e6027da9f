"""The words of descriptions in one language, from `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from keste.kazakh import lexicon
from keste.kazakh.language import Language

_WORDS = tomllib.loads((files("keste.describe") / "words.toml").read_text(encoding="utf-8"))


def words(language: Language) -> dict[str, Any]:
    return dict(_WORDS[language])


@cache
def cue(language: Language, name: str) -> re.Pattern[str]:
    return re.compile(lexicon.words(_WORDS[language][name] or ["\0"]), re.IGNORECASE)
