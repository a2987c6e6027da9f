"""A fetched page as an article of its source."""

from datetime import date

from yarl import URL

from keste.crawl.addresses import article_id, own_address, plain_path, without_tracking
from keste.crawl.parsing.page import parse_page
from keste.crawl.sources import Source
from keste.types.article import Article


def read_article(
    source: Source, url: URL, data: bytes, charset: str | None, listed: date | None
) -> tuple[Article, str]:
    """The article and the parser that served. It is known by its canonical address, however it was reached."""
    page = parse_page(data, source.layouts, charset)
    canonical = own_address(source, page.canonical, url) if page.canonical else None
    address = without_tracking(canonical if canonical and article_id(source, canonical) else url)
    article = Article(
        page.text,
        article_id(source, address) or plain_path(address),
        str(address),
        page.title,
        page.published or listed,
        page.author,
        page.abstract,
        source.name,
        page.category,
    )
    return article, page.parser
