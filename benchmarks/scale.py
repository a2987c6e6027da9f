"""A store of the paper's size on PostgreSQL and S3: `python -m benchmarks.scale [ARTICLES]`.

Its articles are real sentences in new orders, one in twenty a near-duplicate. Its facts are copies of labelled ones.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

from benchmarks import shared_file
from keste.batching import batched
from keste.corpus.identity import key_of
from keste.extraction.document import Document
from keste.extraction.recipe import Recipe
from keste.extraction.tables.layout import lay_out
from keste.formats.jsonl import to_json
from keste.formats.labels import read_labelled
from keste.store.articles import load_articles
from keste.store.facts import replace_facts
from keste.store.schema import fact_terms, facts
from keste.types.table import Extraction
from keste.workflows.crawl.run import CrawlRun
from keste.workflows.ingest import ingest
from keste.workflows.publishing import rows_of
from tests.builders import tabulate_all
from tests.compose import deployed
from tests.site import Site, crawl_all, stories

SIZE = int(sys.argv[1]) if sys.argv[1:] else 150_000
REAL = [replace(article, source="real") for article in read_labelled([shared_file("news/facts-train.jsonl")])]
FIRST_DAY, DAYS = date(2017, 1, 1), 2900
dice, nights = random.Random(42), count()


INGEST = "from keste.cli.main import main; main(['ingest', '--source', 'archive', *sys.argv[1:]])"
CLEAN = (
    "from keste.settings import Settings; from keste.store.store import connect;"
    "from keste.workflows.corpus import write_corpus; write_corpus(connect(Settings.from_environment()))"
)
PEAK = "print('  peak:', int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) >> 10, 'MiB')"


def timed(name, deployment, code, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-c", f"import sys; {code}; {PEAK}", *arguments]
    subprocess.run(command, env=deployment.environment("keste"), check=True, stderr=subprocess.DEVNULL)
    print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)


def recombined():
    sentences, chosen = [sentence.text for article in REAL for sentence in Document(article).sentences], []
    for at in range(SIZE):
        chosen = [*chosen[:-1], dice.choice(sentences)] if at % 20 == 19 else dice.sample(sentences, 20)
        day = FIRST_DAY + timedelta(at * DAYS // SIZE)
        yield {"id": str(at), "url": f"https://news.example/{at}", "published": str(day), "text": " ".join(chosen)}


def fill_with_articles(deployment):
    files = []
    for batch in batched(recombined(), 25_000):
        files.append(deployment.folder / f"articles-{len(files)}.jsonl")
        files[-1].write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in batch), "utf-8")
    timed(f"keste ingest, {SIZE} articles", deployment, INGEST, *files)
    print("  groups:", deployment.sql('SELECT count(DISTINCT "group") FROM signatures', "keste")[0][0])
    days = "SELECT DISTINCT source, published, 1, 0 FROM articles WHERE source = 'archive'"
    deployment.sql(f"INSERT INTO corpus_files {days}", "keste")
    timed("cleaning them into Parquet", deployment, CLEAN)


def fill_with_facts(deployment):
    """The real articles are published as usual. Four in five of the others then get the rows of one of them."""
    with deployment.store() as store:
        ingest(store, REAL)
        with store.database.writing() as connection:
            for article, stored in zip(REAL, load_articles(connection, list(map(key_of, REAL))), strict=True):
                extraction = Extraction(article.id, article.facts, lay_out(Document(article), [list(article.facts)]))
                key = store.objects.put("tables", to_json(extraction).encode(), ".json")
                replace_facts(connection, stored.key, key, rows_of(stored, extraction))
    own = {"article_key": "a.key", "age": "DATE '0001-01-01' - a.published - 1", "source": "a.source"}
    own |= {"published": "a.published", "article_id": "a.id"}
    models = "SELECT key, row_number() OVER (ORDER BY key) AS number FROM articles WHERE source = 'real'"
    drawn = f"abs(hashtext(a.key)) % {round(len(REAL) * 1.23)}"
    pairs = f"articles a JOIN ({models}) m ON a.source = 'archive' AND m.number = {drawn}"
    for table in (facts, fact_terms):
        columns = ", ".join(own.get(name, f't."{name}"') for name in table.c.keys())  # noqa: SIM118
        names = ", ".join(f'"{name}"' for name in table.c.keys())  # noqa: SIM118
        copy = f"SELECT {columns} FROM {pairs} JOIN {table.name} t ON t.article_key = m.key ORDER BY a.key"
        deployment.sql(f"SET session_replication_role = replica; INSERT INTO {table.name} ({names}) {copy}", "keste")
    deployment.sql(f"UPDATE articles SET recipe = '{Recipe().fingerprint()}'", "keste")
    deployment.sql("VACUUM ANALYZE", "keste")
    print("facts, and GiB:", deployment.sql("SELECT count(*), pg_database_size('keste') / 2^30 FROM facts", "keste")[0])


def night(deployment, articles=100):
    with Site().serving() as site, deployment.store() as store:
        site.publish(stories(articles, prefix=(name := f"night{next(nights)}")))
        start = time.perf_counter()
        crawl_all(CrawlRun(store, site.source(name=name), name))
        tabulate_all(store)
        return time.perf_counter() - start


def time_pages(deployment):
    words = [re.sub(r"\W+", " ", fact.subject[-1].text) for article in REAL for fact in article.facts]
    places = [fact.scope.text for article in REAL for fact in article.facts if fact.scope]
    searches = {
        "no filter": lambda: {"start": dice.choice([0, 50, 4900])},
        "words": lambda: {"search": dice.choice(words)},
        "a place": lambda: {"place": dice.choice(places)},
        "words and a place": lambda: {"search": dice.choice(words), "place": dice.choice(places)},
        "words and a unit": lambda: {"search": dice.choice(words), "unit": dice.choice(["KZT", "%", "t"])},
        "filters": lambda: {"sector": dice.choice(["energy", "health"]), "unit": dice.choice(["KZT", "MW", "count"])},
        "a year": lambda: {"since": f"{(year := dice.randrange(2017, 2025))}-01-01", "until": f"{year}-12-31"},
    }
    paths = {f"/facts with {name}": ("/facts", query) for name, query in searches.items()}
    paths |= {path: (path, dict) for path in ("/health", "/reviews", "/models", "/evaluations", "/digest")}
    paths |= {"/articles": (f"/articles/{key_of(max(REAL, key=lambda article: len(article.facts)))}", dict)}
    with deployment.client() as client:
        for name, (path, query) in paths.items():
            answers = [client.get(f"/keste{path}", params=query()).raise_for_status() for _ in range(41)][1:]
            seconds = statistics.quantiles([answer.elapsed.total_seconds() for answer in answers], n=20)[-1]
            print(f"{name}: {1000 * seconds:.0f} ms at the 95th percentile", flush=True)
        server, start = deployment.process("api-server"), time.perf_counter()
        before = server.memory_info().rss
        with client.stream("GET", "/keste/facts.csv") as answer:
            first, size = time.perf_counter() - start, sum(map(len, answer.iter_bytes()))
        print(
            f"CSV export: starts after {first:.2f} s, {size >> 20} MiB in {time.perf_counter() - start:.0f} s,", end=" "
        )
        print(f"and the server grows by {(server.memory_info().rss - before) >> 20} MiB")


if __name__ == "__main__":
    with deployed({}) as deployment:
        for name in ("scheduler", "dag-processor"):
            deployment.kill(name)
        night(deployment, 5)  # It loads the models.
        print(f"a night's 100 articles on an empty store: {night(deployment):.1f} s", flush=True)
        fill_with_articles(deployment)
        fill_with_facts(deployment)
        print(f"a night's 100 articles on the full store: {night(deployment):.1f} s", flush=True)
        time_pages(deployment)
