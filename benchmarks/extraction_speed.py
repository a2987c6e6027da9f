"""The whole of `keste extract` beside the paper's embedding step alone, on the same articles, model loading aside."""

import io
import subprocess
import sys
import time

from benchmarks import SHARED, shared_file
from keste.extraction.document import Document
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe, regimes_named
from keste.formats.articles import read_articles
from keste.formats.extractions import WRITERS
from keste.workflows.extract import extract_each

path = shared_file("news/facts-dev.jsonl")
articles = list(read_articles([path]))
baseline = int(subprocess.check_output([sys.executable, SHARED / "tools/baseline_speed.py", path]))
print(f"the paper's embedding step: {baseline} characters a second")

pipeline = Pipeline(Recipe())
pipeline.themes.embed(Document(articles[0]).sentences[:1])
list(pipeline.extract(articles[:3]))
for regime in ("static", "both"):
    pipeline.recipe, start = Recipe(regimes_named(regime)), time.perf_counter()
    WRITERS["jsonl"](extract_each(pipeline, read_articles([path])), io.BytesIO())
    rate = sum(len(article.text) for article in articles) / (time.perf_counter() - start)
    print(f"{regime}: {rate:.0f} characters a second, {rate / baseline:.1f} times as fast")
