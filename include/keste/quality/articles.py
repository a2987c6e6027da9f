"""What an article must be before it is extracted."""

from collections.abc import Sequence
from datetime import date

from great_expectations import expectations as expect
from great_expectations.expectations.expectation import Expectation

from keste.corpus.screening import MOST_CHARACTERS
from keste.kazakh.language import is_kazakh
from keste.quality.gate import run_gate
from keste.types.article import Article
from keste.types.check import Check

NOT_KAZAKH = "the text is not Kazakh"


def article_rules() -> dict[str, Expectation]:
    return {
        "the text is empty or too long": expect.ExpectColumnValuesToBeBetween(
            column="length", min_value=1, max_value=MOST_CHARACTERS
        ),
        NOT_KAZAKH: expect.ExpectColumnValuesToBeInSet(column="is_kazakh", value_set=[True]),
        # Every relative period in it would be wrong. One day is allowed for time zones and for tomorrow's issue.
        "the publication date is in the future": expect.ExpectColumnValuesToBeBetween(column="days_ahead", max_value=1),
    }


def article_row(article: Article, today: date) -> dict[str, object]:
    return {
        "length": len(article.text.strip()),
        "is_kazakh": is_kazakh(article.text) or not article.text.strip(),  # No text has no language.
        "days_ahead": ((article.published or today) - today).days,
    }


def check_articles(articles: Sequence[Article], today: date) -> list[Check]:
    return run_gate([article_row(article, today) for article in articles], article_rules())
