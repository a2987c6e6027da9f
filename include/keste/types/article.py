"""Articles, with and without labels."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from keste.types.fact import Entity, Fact, Span

# The parameters of an address that do not change which article it names.
TRACKING_PARAMETER = re.compile(r"utm_\w+|\w*clid|_ga|_gl|ref|from|amp|igshid|mc_\w+|_openstat", re.IGNORECASE)


@dataclass(frozen=True)
class Article:
    text: str
    id: str = ""
    url: str | None = None
    title: str | None = None
    published: date | None = None
    author: str | None = None
    abstract: str | None = None
    source: str | None = None
    category: str | None = None


@dataclass(frozen=True)
class LabelledArticle(Article):
    """`unscored` are figures that count neither for nor against a prediction."""

    facts: tuple[Fact, ...] = ()
    unscored: tuple[Span, ...] = ()


@dataclass(frozen=True)
class TaggedText(Article):
    entities: tuple[Entity, ...] = ()


@dataclass(frozen=True)
class Refusal:
    """An article, or another record, that cannot be used. `where` is its file and line, where it had one."""

    id: str
    cause: str
    where: str = ""
    kind: str = "article"

    def __str__(self) -> str:
        names = (
            self.where,
            f"{self.kind} {self.id}" if self.id and self.id != Path(self.where).name else "",
            self.cause,
        )
        return ": ".join(filter(None, names))
