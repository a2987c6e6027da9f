"""Remove an article and all that was made from it."""

from collections.abc import Iterable

from keste.corpus.identity import key_at_source
from keste.crawl.addresses import id_at_address
from keste.crawl.sources import Source
from keste.errors import InputError
from keste.store.articles import load_articles, named_keys
from keste.store.removal import articles_of_pages, delete_records, objects_only_of, page_keys
from keste.store.store import Store
from keste.workflows.corpus import write_corpus


def remove_article(store: Store, name: str, sources: Iterable[Source]) -> int:
    """`name` is its key, its id, or any of its addresses. Returns how many objects went."""
    with store.database.reading() as connection:
        names = [name, *_keys_at_sources(name, sources)]
        keys = sorted(
            {*(key for each in names for key in named_keys(connection, each)), *articles_of_pages(connection, names)}
        )
        if not keys:
            raise InputError(f"no stored article has the id or address {name!r}")
        if len(keys) > 1:
            choices = "".join(
                f"\n  {s.key}  {s.article.source or '-'}  {s.article.title or s.article.text[:60]!r}"
                for s in load_articles(connection, keys)
            )
            raise InputError(f"{len(keys)} articles are known as {name!r}. Name one by its key:{choices}")
        owners = [keys[0], *page_keys(connection, keys[0])]
        objects = objects_only_of(connection, owners)
    for key in objects:  # The objects go first: if this is cut short, their records still lead to the rest.
        store.objects.delete(key)
    with store.database.writing() as connection:
        delete_records(connection, owners)
    write_corpus(store)
    return len(objects)


def _keys_at_sources(address: str, sources: Iterable[Source]) -> list[str]:
    return [key_at_source(source.name, found) for source in sources if (found := id_at_address(source, address))]
