"""Find stored articles by whatever a user knows them as."""

from collections.abc import Iterable

from sqlalchemy import Connection

from keste.corpus.identity import key_at_source
from keste.crawl.addresses import id_at_address
from keste.crawl.sources import Source
from keste.errors import InputError
from keste.store.articles import named_keys
from keste.store.removal import articles_of_pages


def keys_named(connection: Connection, name: str, sources: Iterable[Source]) -> list[str]:
    """`name` is a key, an id, or any of an article's addresses. A page that became no article gives its own key."""
    names = [name, *(key_at_source(source.name, found) for source in sources if (found := id_at_address(source, name)))]
    keys = {*(key for each in names for key in named_keys(connection, each)), *articles_of_pages(connection, names)}
    if not keys:
        raise InputError(f"no stored article has the id or address {name!r}")
    return sorted(keys)
