"""Refuse the articles that cannot be read."""

import re

from keste.kazakh.language import is_kazakh

MOST_CHARACTERS = 500_000
_MOST_UNREADABLE_SHARE = 0.02
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def find_fault(text: str, *, any_language: bool = False) -> str | None:
    """Why the text cannot be used, if it cannot."""
    if len(text) > MOST_CHARACTERS:
        return f"the text has {len(text):,} characters, over the limit of {MOST_CHARACTERS:,}"
    if not text.strip(" \t\r\n\xa0\u200b\ufeff"):
        return "the text is empty"
    if _UNSTORABLE.search(text) or len(_BINARY.findall(text)) > _MOST_UNREADABLE_SHARE * len(text):
        return "this is binary data, not text"
    if text.count("\ufffd") > _MOST_UNREADABLE_SHARE * len(text):
        return "the text is binary, or is not in UTF-8 or UTF-16: save the file as UTF-8"
    if not any_language and not is_kazakh(text):
        return "the text is not Kazakh in Cyrillic letters"
    return None
