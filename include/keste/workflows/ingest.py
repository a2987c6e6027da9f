"""Put articles in the store."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from keste import sample
from keste.batching import batched
from keste.corpus.identity import key_at_source, key_of
from keste.crawl.addresses import id_at_address
from keste.crawl.sources import Source
from keste.formats.articles import read_articles
from keste.store.articles import Outcome, save_articles
from keste.store.store import Store
from keste.types.article import Article

_BATCH = 500


def ingest(store: Store, articles: Iterable[Article], sources: Mapping[str, Source] | None = None) -> Counter[Outcome]:
    """An article of one of the declared `sources` is the same record that a crawl of its address would make."""

    def key(article: Article) -> str:
        source = (sources or {}).get(article.source or "")
        found = id_at_address(source, article.url) if source and article.url else None
        return key_at_source(source.name, found) if source and found else key_of(article)

    return _save(store, ((key(article), article) for article in articles))


def ingest_sample(store: Store) -> Counter[Outcome]:
    articles = [replace(a, source=sample.SOURCE) for a in read_articles([sample.PATH]) if isinstance(a, Article)]
    return _save(store, ((key_at_source(sample.SOURCE, article.id), article) for article in articles))


def _save(store: Store, keyed: Iterable[tuple[str, Article]]) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    for batch in batched(keyed, _BATCH):
        with store.database.writing() as connection:
            outcomes += save_articles(connection, dict(batch))
    return outcomes
