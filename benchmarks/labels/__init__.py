"""Model-made labels for text that is not ours to publish. They are kept as offsets, and joined to the text here.

`articles` and `held-out` label `news/unlabelled.jsonl`, and `sentences` the lines of KazNERD's training text.
`layouts` are reference tables for training articles, in which a cell is the offset of its figure.
`store-questions` and `store-fit` ask, in three languages, for the figure at an offset of a training article.
"""

import json
from pathlib import Path

from benchmarks import shared_file, shared_records
from keste.training.iob import read_iob


def offsets(name):
    return [json.loads(line) for line in (Path(__file__).parent / f"{name}.jsonl").read_text("utf-8").splitlines()]


def labelled(name):
    if name == "sentences":
        lines = (line for text in read_iob(shared_file("kaznerd/train.iob2")) for line in text.text.splitlines())
        articles = {f"k{at}": {"text": line} for at, line in enumerate(lines)}
    else:
        articles = {article["id"]: article for article in shared_records("news/unlabelled.jsonl")}
    return [articles[each["id"]] | _quoting(each, articles[each["id"]]["text"]) for each in offsets(name)]


def _quoting(labels, text):
    if isinstance(labels, list):
        return [_quoting(each, text) for each in labels]
    if not isinstance(labels, dict):
        return labels
    if "start" in labels:
        return labels | {"text": text[labels["start"] : labels["end"]]}
    return {name: _quoting(each, text) for name, each in labels.items()}
