"""Which records are the same article, and which are the same version of it."""

from dataclasses import fields

from keste.caching import digest
from keste.types.article import Article


def key_of(article: Article) -> str:
    """An article is known by its address or, without one, by its text.

    An id alone is not enough: two files often number their articles alike, and one would replace the other.
    """
    return digest(article.source, article.id, article.url or article.text)


def version_of(article: Article) -> str:
    return digest(*(getattr(article, field.name) for field in fields(Article)))


def key_at_source(source: str, article_id: str) -> str:
    """The key of an article whose id can be trusted, because Keste took it from the source itself."""
    return digest(source, article_id)
