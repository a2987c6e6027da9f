"""Name a question by all that decides its answer, and keep the answer."""

import hashlib
import json
from typing import Protocol


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


class Cache(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, answer: str, about: str | None = None) -> None:
        """`about` is the digest of an article's text, if the answer must go when the article does."""
