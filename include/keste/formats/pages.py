"""Read an article from a saved web page."""

from keste.crawl.parsing.page import parse_page
from keste.crawl.sources import load_sources


def read_page(data: bytes) -> dict[str, object]:
    page = parse_page(data, load_sources()["egemen"].layouts)
    return vars(page) | {"url": page.canonical}
