"""What a crawled article must be before it is stored."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from great_expectations import expectations as expect

from keste.quality.articles import article_row, article_rules
from keste.quality.gate import run_gate
from keste.types.article import Article
from keste.types.check import Check

_SHORTEST_TEXT = 100
_OLDEST_YEAR = 1990


def check_pages(articles: Sequence[Article], today: date) -> list[Check]:
    def present(column: str) -> expect.ExpectColumnValuesToNotBeNull:
        return expect.ExpectColumnValuesToNotBeNull(column=column)

    rules = article_rules() | {
        "the page has almost no text": expect.ExpectColumnValuesToBeBetween(column="length", min_value=_SHORTEST_TEXT),
        "several other articles give the same canonical address": expect.ExpectColumnValuesToBeBetween(
            column="titles_at_address", max_value=2
        ),
        "the page has no title": present("title"),
        "the page has no date": present("year"),
        f"the date is before {_OLDEST_YEAR}": expect.ExpectColumnValuesToBeBetween(
            column="known_year", min_value=_OLDEST_YEAR
        ),
    }
    titles = Counter(name for name, _ in {(article.id, article.title) for article in articles})
    rows = [
        article_row(article, today)
        | {
            "title": article.title,
            "titles_at_address": titles[article.id],
            "year": article.published and article.published.year,
            "known_year": (article.published or today).year,
        }
        for article in articles
    ]
    return run_gate(rows, rules)
