"""The facts of the default engine: on the paper's three unsolved errors, on long articles, and by their confidence."""

import json
import sys
from bisect import bisect_right

from pydantic import TypeAdapter

from benchmarks import SHARED, shared_records
from benchmarks.labels import labelled
from keste.extraction.document import Document
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.formats.jsonl import to_json
from keste.types.article import Article

sys.path.append(str(SHARED / "tools"))
import score_facts

LONG = 4000  # characters
FAR = 3  # sentences


def show(name, outcomes):
    print(f"  {name}: {sum(outcomes) / max(1, len(outcomes)):.3f} of {len(outcomes)}")


def show_scores(name, articles, found):
    scores, _ = score_facts.score(articles, found)
    print(f"  {name} ({len(articles)}):", ", ".join(f"{name} {score:.3f}" for name, score in scores.items()))


def paired(articles, found):
    """Each labelled fact, what was right of its match, and how many sentences away each of its fields stands."""
    for article in articles:
        document = Document(Article(article["text"]))
        starts = [document.span(sentence.start, sentence.start + 1).start for sentence in document.sentences]
        matches = {id(gold): fact for gold, fact in score_facts.pair_up(article, found[article["id"]])}
        for gold in article["facts"]:
            home = bisect_right(starts, gold["value"]["start"])
            away = {
                name: max((home - bisect_right(starts, p["start"]) for p in score_facts.pieces(gold[name])), default=0)
                for name in ("subject", "period", "scope")
            }
            yield gold, matches.get(id(gold)), away


def measure(articles):
    extractions = pipeline.extract(TypeAdapter(list[Article]).validate_python(articles))
    found = {extraction.id: json.loads(to_json(extraction.facts)) for extraction in extractions}
    show_scores("all articles", articles, found)
    show_scores("long articles", [article for article in articles if len(article["text"]) > LONG], found)

    pairs = [
        (gold, fact, away, score_facts.compare(gold, fact)) for gold, fact, away in paired(articles, found) if fact
    ]
    for name in ("subject", "period", "scope"):
        show(
            f"right {name}, named in an earlier sentence", [right[name] for *_, away, right in pairs if away[name] > 0]
        )
    far = [right[name] for *_, away, right in pairs for name in away if away[name] >= FAR]
    show(f"right field, named {FAR} or more sentences back", far)
    for is_reported, name in ((False, "plans and conditions"), (True, "reports")):
        statuses = [fact["status"] for gold, fact, *_ in pairs if (gold["status"] == "reported") is is_reported]
        show(f"{name} shown as reported", [status == "reported" for status in statuses])

    rows = [
        (fact["confidence"], bool(gold) and score_facts.compare(gold, fact)["fact"])
        for article in articles
        for gold, fact in score_facts.pair_up(article, found[article["id"]])
    ]
    for least in (0.0, 0.8, 0.9, 0.95):
        show(
            f"right, with a confidence of {least} or more", [right for confidence, right in rows if confidence >= least]
        )


pipeline = Pipeline(Recipe())
for title, records in (("development", shared_records("news/facts-dev.jsonl")), ("held out", labelled("held-out"))):
    print(title)
    measure(records)
