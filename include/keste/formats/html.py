"""HTML in which pointing at a cell lights up its source."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from keste.types.table import Source, Table, count_failures


@dataclass(frozen=True)
class Segment:
    start: int
    text: str
    is_source: bool


def asset(name: str, package: str = "keste.formats") -> Markup:
    """One of Keste's own style sheets or scripts."""
    return Markup((files(package) / "templates" / name).read_text(encoding="utf-8"))


def content_policy(script: str) -> str:
    """A Content-Security-Policy that lets this one script run, and nothing load from elsewhere."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        "default-src 'none'; style-src 'unsafe-inline'; "
        f"script-src 'sha256-{digest}'; connect-src 'self'; base-uri 'none'"
    )


def environment(*loaders: BaseLoader) -> Environment:
    """Templates that escape everything, and can use the macros of `tables.html`."""
    templates = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("keste.formats")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        page_script=asset("trace.js"),
        asset=asset,
        content_policy=content_policy,
        segments=segments,
        count_failures=count_failures,
    )
    templates.filters.update(ranges=_ranges, sources_of=_sources_of, verbatim=_verbatim)
    templates.tests["web_address"] = lambda url: str(url).lower().startswith(("http://", "https://"))
    return templates


def segments(text: str, sources: Iterable[Source]) -> Iterator[Segment]:
    """The text, cut wherever a cell's source starts or ends. Sources may overlap."""
    opened = {0: 0, len(text): 0}
    for start, end in set(sources):
        opened[start] = opened.get(start, 0) + 1
        opened[end] = opened.get(end, 0) - 1
    depth = 0
    for start, end in pairwise(sorted(opened)):
        depth += opened[start]
        yield Segment(start, text[start:end], depth > 0)


def _ranges(sources: Iterable[Source]) -> str:
    return " ".join(f"{start}-{end}" for start, end in sources)


def _sources_of(tables: Iterable[Table]) -> list[Source]:
    return [source for table in tables for row in table.sources for cell in row for source in cell]


def _verbatim(text: str) -> Markup:
    """A browser would drop the carriage returns, and every later offset would be wrong."""
    return Markup.escape(text).replace("\r", Markup("&#13;"))
