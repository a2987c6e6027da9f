"""A store of all the articles, and questions on it. `KESTE_HOME` is filled first, unless it has been already."""

from benchmarks import run_keste, shared_file, shared_records
from benchmarks.labels import offsets
from keste.kazakh.language import LANGUAGES
from keste.store.store import open_store


def filled_store():
    run_keste("ingest", shared_file("news/articles.jsonl"), capture_output=True)
    run_keste("run", "keste_tabulate", capture_output=True)
    return open_store()


def store_questions(name):
    """Each with its language, and the labelled figure that it asks for."""
    figures = {
        (article["id"], fact["value"]["start"]): fact["value"]
        for article in shared_records("news/facts-train.jsonl")
        for fact in article["facts"]
        if fact["value"]
    }
    return [(each[lang], lang, figures[each["id"], each["start"]]) for each in offsets(name) for lang in LANGUAGES]


def reports(fact, figure):
    """Another article's report of the same figure is right too."""
    return (fact.record.number, fact.record.unit) == (figure["number"], figure["unit"])


def without_articles_of(figure, facts):
    keys = {fact.article_key for fact in facts if reports(fact, figure)}
    return [fact for fact in facts if fact.article_key not in keys]
