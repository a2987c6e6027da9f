"""Ask the whole store. `KESTE_HOME` is filled with all the articles first, unless it has been already."""

import time
from collections import defaultdict
from statistics import fmean, median

from benchmarks import run_keste, shared_file, shared_records
from benchmarks.labels import offsets
from keste.kazakh.language import LANGUAGES
from keste.store.facts import FactFilter
from keste.store.store import open_store
from keste.workflows.ask import serving_reader
from keste.workflows.ask_store import ask_facts, facts_for

FIGURES = {
    (article["id"], fact["value"]["start"]): fact["value"]
    for article in shared_records("news/facts-train.jsonl")
    for fact in article["facts"]
    if fact["value"]
}


def outcomes_of(question, figure):
    """Another article's report of the same figure is right too. Then it is asked again without those articles."""
    start, facts = time.perf_counter(), facts_for(store, question, FactFilter())
    answer = ask_facts(reader, question, facts).answer
    seconds.append(time.perf_counter() - start)
    right = [each for each in facts if (each.record.number, each.record.unit) == (figure["number"], figure["unit"])]
    others = [each for each in facts if each.article_key not in {fact.article_key for fact in right}]
    is_right = bool(answer.cells) and answer.answer in [each.record.value for each in right]
    return {
        "right": is_right,
        "wrong": bool(answer.cells) and not is_right,
        "answered without its article": bool(ask_facts(reader, question, others).answer.cells),
    }


run_keste("ingest", shared_file("news/articles.jsonl"), capture_output=True)
run_keste("run", "keste_tabulate", capture_output=True)
with open_store() as store:
    reader, outcomes, seconds = serving_reader(store), defaultdict(list), []
    for asked in offsets("store-questions"):
        for language in LANGUAGES:
            for name, value in outcomes_of(asked[language], FIGURES[asked["id"], asked["start"]]).items():
                outcomes[language, name].append(value)
for (language, name), values in outcomes.items():
    print(f"{language}, {name}: {fmean(values):.3f} of {len(values)}")
print(f"a question: {1000 * median(seconds):.0f} ms")
