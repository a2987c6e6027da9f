"""What a crawled article must be before it is stored, and what a night's crawl must look like."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from great_expectations import expectations as expect

from keste.quality.articles import article_row, article_rules
from keste.quality.gate import run_gate
from keste.types.article import Article
from keste.types.check import Check

_SHORTEST_TEXT = 100
_OLDEST_YEAR = 1990


@dataclass(frozen=True)
class Night:
    """One source in one run. Shares are 0 where too few pages went wrong for a share to mean anything."""

    failed_share: float
    broken_share: float
    foreign_share: float
    fallback_rise: float
    volume_ratio: float
    unfinished: int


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


def check_night(night: Night) -> list[Check]:
    limits: Mapping[str, tuple[str, float | None, float]] = {
        "over a tenth of the articles could not be fetched. They are tried again in the next run; `keste status` "
        "gives the reasons": ("failed_share", None, 0.1),
        "over 30% of the pages lack a text, title or date, so the markup has probably changed. Run `keste crawl "
        "--check` and add a layout to the source: the stored pages are then parsed again": ("broken_share", None, 0.3),
        "over 70% of the articles are not in Kazakh. Check that the source's routes list its Kazakh edition": (
            "foreign_share",
            None,
            0.7,
        ),
        "many more pages than usual fit no known layout, so the markup has probably changed. They were read by the "
        "general extractor: add a layout to the source, and they are parsed again": ("fallback_rise", None, 0.3),
        "the number of articles a day is far from the usual. Compare it with the site, and run `keste crawl --check`": (
            "volume_ratio",
            0.15,
            5,
        ),
        "some pages were left unfinished. The next run takes them up": ("unfinished", None, 0),
    }
    rules = {
        words: expect.ExpectColumnValuesToBeBetween(column=column, min_value=least, max_value=most)
        for words, (column, least, most) in limits.items()
    }
    return run_gate([vars(night)], rules)
