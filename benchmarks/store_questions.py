"""Ask the whole store, and ask again without the articles that hold the answer."""

import time
from collections import defaultdict
from statistics import fmean, median

from benchmarks.stored import filled_store, reports, store_questions, without_articles_of
from keste.store.facts import FactFilter
from keste.workflows.ask import serving_reader
from keste.workflows.ask_store import ask_facts, facts_for


def outcomes_of(question, figure):
    start, facts = time.perf_counter(), facts_for(store, question, FactFilter())
    answer = ask_facts(reader, question, facts).answer
    seconds.append(time.perf_counter() - start)
    is_right = bool(answer.cells) and answer.answer in [each.record.value for each in facts if reports(each, figure)]
    without = ask_facts(reader, question, without_articles_of(figure, facts)).answer
    return {
        "right": is_right,
        "wrong": bool(answer.cells) and not is_right,
        "answered without its article": bool(without.cells),
    }


with filled_store() as store:
    reader, outcomes, seconds = serving_reader(store), defaultdict(list), []
    for question, language, figure in store_questions("store-questions"):
        for name, value in outcomes_of(question, figure).items():
            outcomes[language, name].append(value)
for (language, name), values in outcomes.items():
    print(f"{language}, {name}: {fmean(values):.3f} of {len(values)}")
print(f"a question: {1000 * median(seconds):.0f} ms")
