"""Pages a second for Keste's fetch, parse, gate and store, beside trafilatura's threaded fetch and extract.

The site runs on loopback in a process of its own, with no rate limit. Imports are left out of both timings.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from contextlib import contextmanager

import trafilatura
from trafilatura.downloads import buffered_downloads
from trafilatura.settings import DEFAULT_CONFIG, Extractor

from keste.store.store import open_store
from keste.workflows.crawl.run import CrawlRun
from tests.site import SAMPLE, Site, crawl_all, stories

# What a real news page carries besides its article: menus, teasers and the framework's data.
FURNITURE = (
    "".join(
        f'<div class="card"><a href="/news/{story.slug}"><img alt=""><span>{story.title}</span></a></div>'
        for story in SAMPLE * 4
    )
    + f"<script>{'self.__next_f.push([1]);' * 1500}</script>"
)


def serve(count, is_furnished, pipe):
    site = Site()
    site.publish(stories(count, hours=count // 20))
    site.seen = type("Unrecorded", (), {"append": lambda *_: None})()
    if is_furnished:
        bare = site.page
        site.page = lambda story, request: bare(story, request).replace(
            "</body>", f"<footer>{FURNITURE}</footer></body>"
        )
    with site.serving():
        pipe.send(site.source(look_back_days=999, listing=None, quiet_days=999))
        pipe.recv()


@contextmanager
def newspaper(count, is_furnished):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(count, is_furnished, theirs), daemon=True)
    process.start()
    yield ours.recv()
    ours.send("stop")
    process.join()


def keste_rate(source, count):
    with tempfile.TemporaryDirectory() as home:
        os.environ["KESTE_HOME"] = home
        with open_store() as store:
            started = time.perf_counter()
            assert crawl_all(CrawlRun(store, source, "benchmark")) == count
            return count / (time.perf_counter() - started)


def trafilatura_rate(source, count):
    DEFAULT_CONFIG["DEFAULT"]["SSRF_PROTECTION"] = "off"  # Its setting for a server of one's own, on loopback.
    options = Extractor(config=DEFAULT_CONFIG, with_metadata=True, comments=False)
    started = time.perf_counter()
    pages = buffered_downloads([f"{source.home}/news/story-{at}" for at in range(count)], 8, options)
    assert sum(bool(trafilatura.bare_extraction(page, options=options)) for _, page in pages) == count
    return count / (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--bare", action="store_true", help="pages with nothing but their article")
    parser.add_argument("--memory", action="store_true", help="run Keste alone, and print its peak memory")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("KESTE_")]:
        del os.environ[name]
    with newspaper(20, is_furnished=False) as source:
        keste_rate(source, 20), trafilatura_rate(source, 20)
    with newspaper(options.pages, not options.bare) as source:
        ours = keste_rate(source, options.pages)
        print(f"Keste: {ours:.0f} pages a second, peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")
        if not options.memory:
            theirs = trafilatura_rate(source, options.pages)
            print(f"trafilatura: {theirs:.0f} pages a second. Ratio: {ours / theirs:.1f}")


if __name__ == "__main__":
    main()
