"""Remove an article and all that was made from it."""

import logging
from collections.abc import Collection

from keste.crawl.addresses import id_at_address
from keste.crawl.routes.entries import Entry
from keste.crawl.sources import Source
from keste.errors import InputError
from keste.store.articles import StoredArticle, load_articles
from keste.store.pages import save_entries
from keste.store.removal import delete_records, objects_only_of, page_keys
from keste.store.store import Store
from keste.workflows.corpus import write_corpus
from keste.workflows.datasets import datasets_holding
from keste.workflows.digest import rewrite_digest
from keste.workflows.naming import keys_named

log = logging.getLogger(__name__)


def remove_article(store: Store, name: str, sources: Collection[Source]) -> int:
    """Returns how many objects went."""
    with store.database.reading() as connection:
        keys = keys_named(connection, name, sources)
        found = load_articles(connection, keys)
        if len(keys) > 1:
            raise InputError(
                f"{len(keys)} articles are known as {name!r}. Name one by its key:" + "".join(map(_choice, found))
            )
        owners = [keys[0], *page_keys(connection, keys[0])]
        objects = objects_only_of(connection, owners)
    for name in datasets_holding(store, [stored.article for stored in found]):
        log.warning("The dataset %s never changes, and keeps its copy of the article.", name)
    for key in objects:  # The objects go first: if this is cut short, their records still lead to the rest.
        store.objects.delete(key)
    with store.database.writing() as connection:
        delete_records(connection, owners)
        for url in filter(
            None, (stored.article.url for stored in found)
        ):  # It may have been ingested, and never listed.
            for source in sources:
                if at_source := id_at_address(source, url):
                    save_entries(connection, source.name, [Entry(at_source, url)], "removed")
    write_corpus(store)
    for stored in found:
        rewrite_digest(store, stored.article.published)
    return len(objects)


def _choice(stored: StoredArticle) -> str:
    article = stored.article
    return f"\n  {stored.key}  {article.source or '-'}  {article.title or article.text[:60]!r}"
