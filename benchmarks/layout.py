"""Cross-validate the layout of the dynamic tables on labelled facts. `--save` also refits the shipped network."""

import sys
from itertools import combinations

from pydantic import TypeAdapter
from safetensors.numpy import save_file

from benchmarks import shared_records
from benchmarks.labels import labelled, offsets
from keste.extraction.document import Document
from keste.extraction.tables.affinity import WEIGHTS, affinities
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.grid import find_grids
from keste.training.layout import LaidOut, fit_affinity
from keste.types.article import LabelledArticle

FOLDS = 3


def references():
    records = [*shared_records("news/facts-train.jsonl"), *labelled("articles"), *labelled("held-out")]
    articles = {article.id: article for article in TypeAdapter(list[LabelledArticle]).validate_python(records)}
    for layout in offsets("layouts"):
        article = articles[layout["id"]]
        document, facts = Document(article), sorted(article.facts, key=lambda fact: fact.place.start)
        places = {
            start: (table, row, column)
            for table, rows in enumerate(layout["tables"])
            for row, cells in enumerate(rows)
            for column, start in enumerate(cells)
        }
        yield LaidOut([fact_cells(document, fact) for fact in facts], [places.get(fact.place.start) for fact in facts])


def agreement(article, weights):
    """The F1 of the pairs of figures that share a row, or share a column."""
    placed = [(at, place) for at, place in enumerate(article.places) if place]
    wanted = {
        (axis, first, second)
        for (first, one), (second, other) in combinations(placed, 2)
        for axis in (1, 2)
        if one[0] == other[0] and one[axis] == other[axis]
    }
    found = {
        (axis, *pair)
        for grid in find_grids(*affinities(article.facts, weights))
        for axis, groups in ((1, grid.rows), (2, grid.columns))
        for group in groups
        for pair in combinations([at for at in group if article.places[at]], 2)
    }
    return 2 * len(wanted & found) / (len(wanted) + len(found)) if wanted or found else 1.0


articles, scores = list(references()), []
for fold in range(FOLDS):
    weights = fit_affinity([article for at, article in enumerate(articles) if at % FOLDS != fold])
    scores += [agreement(article, weights) for article in articles[fold::FOLDS]]
print(f"F1 of pairs in one row or column: {sum(scores) / len(scores):.3f} on {len(scores)} articles")
if "--save" in sys.argv:
    save_file(fit_affinity(articles), WEIGHTS)
