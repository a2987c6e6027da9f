"""A page's schema.org description of itself."""

import html
import json
from collections.abc import Iterable, Iterator
from typing import Any

_FIELDS = {
    "title": "headline",
    "published": "datePublished",
    "author": "author",
    "abstract": "description",
    "category": "articleSection",
    "text": "articleBody",
}


def read_json_ld(scripts: Iterable[str]) -> dict[str, str]:
    """The fields of the first article that the scripts describe."""
    nodes = [node for script in scripts for node in _nodes(script)]
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    article = next(
        (node for node in nodes if any(kind in str(node.get("@type")) for kind in ("Article", "BlogPosting"))), {}
    )
    return {name: text for name, key in _FIELDS.items() if (text := _text(article.get(key), by_id))}


def _nodes(script: str) -> Iterator[dict[str, Any]]:
    try:
        data = json.loads(script, strict=False)  # Sites leave raw line breaks in their strings.
    except (ValueError, RecursionError):
        return
    for top in _listed(data):
        if isinstance(top, dict):
            yield from (node for node in (top, *_listed(top.get("@graph"))) if isinstance(node, dict))


def _text(value: object, by_id: dict[str, dict[str, Any]]) -> str:
    """A string, a thing with a name, a reference to one, or a list of any of these."""
    names = (
        item.get("name") or by_id.get(str(item.get("@id")), {}).get("name") if isinstance(item, dict) else item
        for item in _listed(value)
    )
    text = html.unescape(", ".join(name for name in names if isinstance(name, str)))
    return text.encode(errors="ignore").decode().strip()  # A site that cuts its text may cut an emoji in half.


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
