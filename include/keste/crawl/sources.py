"""A source is a declaration. Keste's own are in `sources.toml`, and a user's file adds to them or changes them."""

import re
import tomllib
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from cssselect import SelectorError
from lxml.cssselect import CSSSelector
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from yarl import URL

from keste.errors import InputError


def _selector(text: str) -> str:
    try:
        CSSSelector(text)
    except SelectorError as error:
        raise ValueError(f"not a CSS selector: {error}") from error
    return text


def _with_one_group(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if pattern.groups != 1:
        raise ValueError("needs exactly one (group), around the article's id")
    return pattern


Selector = Annotated[str, AfterValidator(_selector)]


class _Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Layout(_Declaration):
    """Where one generation of a site's markup keeps each field."""

    body: Selector
    title: Selector = "h1"
    date: Selector | None = None
    rubric_and_date: Selector | None = None
    author: Selector | None = None
    category: Selector | None = None


class Listing(_Declaration):
    """A paged JSON list of articles, newest first. The last five fields name its keys."""

    address: Annotated[str, Field(pattern=r"\{skip\}")]
    article: Annotated[str, Field(pattern=r"\{slug\}")]
    items: str = "data"
    slug: str = "slug"
    published: str = "publishedAt"
    modified: str = "updatedAt"
    status: str = "status"


class Source(_Declaration):
    name: Annotated[str, Field(pattern=r"^[a-z0-9_-]+$")]
    home: Annotated[str, Field(pattern=r"^https?://[^/@\s]+(/\S*)?$")]
    articles: Annotated[tuple[Annotated[re.Pattern[str], AfterValidator(_with_one_group)], ...], Field(min_length=1)]
    enabled: bool = True
    other_hosts: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    listing: Listing | None = None
    layouts: dict[str, Layout] = {}
    delay_seconds: Annotated[float, Field(ge=0)] = 0.7
    timeout_seconds: Annotated[float, Field(gt=0)] = 30
    backoff_seconds: Annotated[float, Field(ge=0)] = 1
    tries: Annotated[int, Field(ge=1, le=10)] = 10
    look_back_days: Annotated[int, Field(ge=1, le=9999)] = 3
    quiet_days: Annotated[int, Field(ge=1, le=9999)] = 6

    @cached_property
    def root(self) -> URL:
        return URL(self.home).origin()

    @cached_property
    def hosts(self) -> frozenset[str]:
        """With their ports, where those are not the usual ones."""
        bare = (self.root.host_port_subcomponent or "").removeprefix("www.")
        return frozenset([bare, f"www.{bare}", *self.other_hosts])


def load_sources(own_file: Path | None = None) -> dict[str, Source]:
    declared: dict[str, dict[str, Any]] = {}
    for file in filter(None, (files("keste.crawl") / "sources.toml", own_file)):
        try:
            for name, fields in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
                declared[name] = _completed(name, fields, declared)
        except (OSError, ValueError) as error:
            raise InputError(f"{file}: {error}") from error
    return {name: _validated(name, fields, own_file) for name, fields in declared.items()}


def _validated(name: str, fields: dict[str, Any], file: Path | None) -> Source:
    try:
        return Source.model_validate(fields | {"name": name})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{file}: {name}.{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _completed(name: str, fields: object, declared: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A declaration on top of the earlier one of its name, or of the one that it is `like`."""
    if not isinstance(fields, dict):
        raise ValueError(f"`{name}` must stand under a source's heading, such as [egemen]")
    base = declared.get(name, {})
    if like := fields.pop("like", None):
        if str(like) not in declared:
            raise ValueError(f"{name}.like: there is no source {like!r}")
        base = {key: value for key, value in declared[like].items() if key not in ("enabled", "other_hosts")}
    if isinstance(layouts := fields.get("layouts"), dict):  # New layouts go first; stored pages still need the others.
        fields["layouts"] = layouts | {key: old for key, old in base.get("layouts", {}).items() if key not in layouts}
    return base | fields
