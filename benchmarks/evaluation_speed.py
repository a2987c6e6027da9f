"""Time scoring and the bootstrap for 1,000 records: facts and both regimes' tables, with the regimes compared."""

import random
import time
from dataclasses import replace
from datetime import date
from itertools import count, islice

from benchmarks import shared_file
from keste.evaluation.summary import Judged, score_system, summarise
from keste.extraction.document import Document
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.dynamic import dynamic_tables
from keste.extraction.tables.static import static_table
from keste.formats.examples import read_examples
from keste.types.example import Prediction


def imperfect(example, chance):
    """The labels, with some facts dropped and some given another's subject."""
    labels = example.article.facts
    facts = tuple(
        replace(f, subject=chance.choice(labels).subject) if chance.random() < 0.15 else f
        for f in labels
        if chance.random() < 0.9
    )
    document = Document(example.article)
    cells = [fact_cells(document, fact) for fact in facts]
    return Prediction(
        example.article.id, facts, (static_table(cells), *dynamic_tables(document, cells)) if cells else ()
    )


def main():
    real = [example for name in ("train", "dev") for example in read_examples(shared_file(f"news/facts-{name}.jsonl"))]
    # There are 527 labelled articles. The second round gets a date, so that its cells are not answered from a cache.
    rounds = (
        [replace(e, article=replace(e.article, published=date(2020, 8, 1) if at else None)) for e in real]
        for at in count()
    )
    examples, chance = list(islice((example for each in rounds for example in each), 1000)), random.Random(0)
    predictions = [imperfect(example, chance) for example in examples]
    started = time.perf_counter()
    scores = score_system(examples, predictions)
    scored = time.perf_counter()
    summary = summarise(scores, Judged())
    ended = time.perf_counter()
    print(f"{summary.records} records, {summary.counts['gold']} facts")
    print(f"scoring {scored - started:.1f} s, bootstrap {ended - scored:.1f} s")


if __name__ == "__main__":
    main()
