"""Read a page by its JSON-LD, then by the source's layouts, then by a general extractor.

lxml finds the parts, since most of a page is menus and scripts. BeautifulSoup reads the body.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from functools import cache

import webencodings
from bs4.dammit import EncodingDetector
from lxml import etree, html
from lxml.cssselect import CSSSelector

from keste.crawl.parsing.body import Body, read_body, tidy, without_junk
from keste.crawl.parsing.json_ld import read_json_ld
from keste.crawl.sources import Layout
from keste.kazakh.dates import read_date

# Raise this with any change that should have stored pages parsed again.
PARSER_VERSION = 1
JSON_LD, GENERAL = "json-ld", "general"

_META = {
    "title": "og:title",
    "published": "article:published_time",
    "author": "author",
    "abstract": "og:description",
    "category": "article:section",
}
_MUCH_SHORTER = 0.7
_selector = cache(CSSSelector)


@dataclass(frozen=True)
class Page:
    """`parser` names what gave the text: JSON-LD, one of the layouts, or the general extractor."""

    text: str = ""
    parser: str = GENERAL
    title: str | None = None
    published: date | None = None
    author: str | None = None
    abstract: str | None = None
    category: str | None = None
    canonical: str | None = None


def parse_page(data: bytes, layouts: Mapping[str, Layout], charset: str | None = None) -> Page:
    label = charset or EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    markup = webencodings.decode(data, webencodings.lookup(label) or "utf-8")[0]
    try:
        tree = html.document_fromstring(markup.encode(), html.HTMLParser(encoding="utf-8", remove_comments=True))
    except etree.ParserError:  # Nothing but white space.
        return Page()
    described = read_json_ld(script.text or "" for script in tree.iter("script") if "ld+json" in script.get("type", ""))
    name, laid_out, body = _by_layout(tree, layouts)
    parser, paragraphs = _best_text(tree, _plain_paragraphs(described.get("text", ""), body), name, body.paragraphs)
    found = [described, laid_out, _by_meta(tree), {"title": _first(tree, "h1") or _first(tree, "title")}]
    fields = {
        key: next(filter(None, (tidy(each.get(key, "")) for each in found)), None)
        for key in _META
        if key != "published"
    }
    published = next(filter(None, (_date(each.get("published", "")) for each in found)), None)
    text = "\n".join(paragraphs[1:] if paragraphs[:1] == [fields["title"]] else paragraphs)
    canonical = next((link.get("href") for link in tree.iter("link") if link.get("rel") == "canonical"), None)
    return Page(text, parser, published=published, canonical=canonical, **fields)


def _best_text(tree: html.HtmlElement, described: list[str], layout: str, laid_out: list[str]) -> tuple[str, list[str]]:
    """JSON-LD's text serves unless the page shows it to be cut short, or to have junk run into it."""
    if laid_out:
        is_same = _letters("".join(described)) == _letters("".join(laid_out))
        return (
            (JSON_LD, described)
            if is_same or _length(laid_out) < _MUCH_SHORTER * _length(described)
            else (layout, laid_out)
        )
    general = _by_general_extractor(tree)
    is_cut = _length(described) < _MUCH_SHORTER * _length(general) and _letters("".join(described))[:100] in _letters(
        "".join(general)
    )
    return (JSON_LD, described) if described and not is_cut else (GENERAL, general)


def _by_layout(tree: html.HtmlElement, layouts: Mapping[str, Layout]) -> tuple[str, dict[str, str], Body]:
    for name, layout in layouts.items():
        if bodies := _selector(layout.body)(tree):
            rubric, _, day = _first(tree, layout.rubric_and_date).rpartition("•")
            fields = {
                "title": _first(tree, layout.title),
                "published": _first(tree, layout.date) or day,
                "author": _first(tree, layout.author),
                "category": _first(tree, layout.category) or rubric,
            }
            return name, fields, read_body(_markup(max(bodies, key=lambda body: len(body.text_content()))))
    return GENERAL, {}, Body([], frozenset())


def _plain_paragraphs(text: str, body: Body) -> list[str]:
    """JSON-LD's text, which may be markup or plain, less what the page shows to be teasers."""
    lines = read_body(text).paragraphs if re.search(r"</?(?:p|br|div)\b", text) else without_junk(text.splitlines())
    return [line for line in lines if line not in body.teasers]


def _by_general_extractor(tree: html.HtmlElement) -> list[str]:
    """trafilatura chooses the paragraphs. Their wording is Keste's own reading, which splits and glues no words."""
    from trafilatura import extract

    visible = deepcopy(tree)
    etree.strip_elements(visible, "script", with_tail=False)  # It would fall back on JSON-LD, which is being checked.
    chosen = _letters(extract(_markup(visible), include_comments=False) or "")
    paragraphs = read_body(_markup(tree.body)).paragraphs if chosen and tree.body is not None else []
    kept, position = [], 0
    for paragraph in paragraphs:
        at = chosen.find(letters := _letters(paragraph), position)
        # A short line, such as a menu's, may stand anywhere by chance: it must come next.
        if letters and (at == position or (at > 0 and len(letters) > 30)):
            kept.append(paragraph)
            position = at + len(letters)
    return kept


def _by_meta(tree: html.HtmlElement) -> dict[str, str]:
    meta = {tag.get("property") or tag.get("name"): tag.get("content", "") for tag in tree.iter("meta")}
    fields = {name: meta.get(key, "") for name, key in _META.items()}
    return fields | {
        "abstract": fields["abstract"] or meta.get("description", ""),
        "published": fields["published"] or _first(tree, "article time"),
    }


def _first(tree: html.HtmlElement, selector: str | None) -> str:
    found = _selector(selector)(tree) if selector else []
    return str(found[0].get("datetime") or found[0].text_content()) if found else ""


def _date(text: str) -> date | None:
    with suppress(ValueError):
        return read_date(tidy(text)) if text else None
    return None


def _markup(element: html.HtmlElement) -> str:
    return html.tostring(element, encoding="unicode", with_tail=False)


def _letters(text: str) -> str:
    return re.sub(r"[\W_⁰¹²³⁴-⁹\d]", "", text)


def _length(paragraphs: list[str]) -> int:
    return sum(map(len, paragraphs))
