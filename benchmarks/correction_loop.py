"""Whether corrections pay: a linker trained on a quarter of the labels is given the rest as a reviewer's edits."""

import argparse
import json
import os
import random
from pathlib import Path

from benchmarks import run_keste, shared_file
from keste.extraction.document import Document
from keste.formats.jsonl import to_json
from keste.formats.labels import read_labelled
from keste.labeling.edits import Edit
from keste.store.articles import named_keys
from keste.store.store import open_store
from keste.workflows.review import open_desk, save_edits, state_of


def edits_towards(article, found):
    """What a reviewer who knew the labels would do on the page."""
    document = Document(article)
    labels = {document.figure_of(fact.value): fact for fact in article.facts if fact.value and fact.subject}
    shown = {document.figure_of(fact.value): fact for fact in found}
    unscored = {document.figure_of(span): span for span in article.unscored}
    for figure in filter(None, {**labels, **shown, **unscored}):
        label, fact, place = labels.get(figure), shown.get(figure), document.span(figure.start, figure.end)
        if not label:
            yield Edit("unsure", figure=place) if figure in unscored else Edit("reject", place.start)
            continue
        if not fact:
            yield Edit("add", selection=label.subject[0], figure=place)
        for name in ("status", "kind", "sector"):
            if not fact or getattr(fact, name) != getattr(label, name):
                yield Edit(name, place.start, text=getattr(label, name))
        if not fact or fact.subject != label.subject:
            yield from (Edit("more_subject" if at else "subject", place.start, s) for at, s in enumerate(label.subject))
        for name in ("event", "period", "scope"):
            if not fact or getattr(fact, name) != getattr(label, name):
                yield Edit(name, place.start, getattr(label, name))
    yield Edit("done")


def review_all(articles):
    count = 0
    with open_store() as store:
        for article in articles:
            with store.database.reading() as connection:
                desk = open_desk(store, connection, named_keys(connection, article.id)[0], None)
            if not desk.reviews:
                edits = list(edits_towards(article, desk.extraction.facts))
                save_edits(store, desk.stored.key, None, state_of(desk), "the labels", edits)
                count += len(edits)
    print(f"{count} edits to {len(articles)} articles", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the files and the store")
    folder = parser.parse_args().folder.absolute()
    os.environ["KESTE_HOME"] = str(folder / "home")
    articles = read_labelled([shared_file("news/facts-train.jsonl")])
    random.Random(42).shuffle(articles)
    quarter, rest = articles[: len(articles) // 4], articles[len(articles) // 4 :]

    if not (folder / "quarter/linker.json").exists():
        from keste.training.linker import LinkerRecipe, train_linker
        from keste.training.loop import Watch

        train_linker(quarter, [], folder / "quarter", LinkerRecipe(), Watch())
    first = run_keste("models", "import", folder / "quarter", capture_output=True).split()[1]
    run_keste("models", "promote", first, "--force")
    run_keste("datasets", "import", shared_file("news/facts-dev.jsonl"))
    run_keste("ingest", input="\n".join(to_json({"id": each.id, "text": each.text}) for each in rest))
    run_keste("run", "keste_tabulate")
    review_all(rest)
    run_keste("run", "keste_label", "--conf", '{"audit": false}')
    datasets = map(json.loads, run_keste("datasets", "list", "--format", "jsonl", capture_output=True).splitlines())
    form = {"dataset": next(each["name"] for each in datasets if each["card"]), "benchmark": "facts-dev"}
    run_keste("run", "keste_train", "--conf", json.dumps(form))
    run_keste("models", "list")


if __name__ == "__main__":
    main()
