"""Which articles are copies of those that must be held out. Unlike MinHash, it misses none, and finds excerpts too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from keste.types.article import TRACKING_PARAMETER, Article

_RUN = 4  # words
_SHARED = 0.5  # of the shorter text's runs


class HeldOut:
    def __init__(self, articles: Iterable[Article]) -> None:
        self._articles = list(articles)
        self._by_address = {plain_address(each.url): each for each in self._articles if each.url}
        self._sizes: list[int] = []
        self._holders: dict[int, list[int]] = defaultdict(list)
        for number, article in enumerate(self._articles):
            self._sizes.append(len(runs := _runs(article.text)))
            for run in runs:
                self._holders[run].append(number)

    def original_of(self, article: Article) -> Article | None:
        """The held-out article that has the same address, or shares half of the shorter one's text."""
        if article.url and (same := self._by_address.get(plain_address(article.url))):
            return same
        runs = _runs(article.text) if self._articles else set()
        shared = Counter(number for run in runs for number in self._holders.get(run, ()))
        found = (n for n, count in shared.most_common() if count >= _SHARED * min(len(runs), self._sizes[n]))
        return next((self._articles[number] for number in found), None)


def plain_address(url: str) -> str:
    """The same for http and https, with or without `www`, AMP, tracking parameters, a fragment or a last slash."""
    try:
        parts = urlsplit(url.strip() if "//" in url else f"//{url.strip()}")
    except ValueError:
        return url
    path = re.sub(r"/amp(?=/|$)", "", unquote(parts.path).lower()).rstrip("/")
    query = sorted(pair for pair in parse_qsl(parts.query) if not TRACKING_PARAMETER.fullmatch(pair[0]))
    return re.sub(r"^(?:www|m|amp)\.", "", parts.netloc.lower()) + path + "".join(f"&{k}={v}" for k, v in query)


def _runs(text: str) -> set[int]:
    words = re.findall(r"\w+", text.lower())
    return {hash(tuple(words[at : at + _RUN])) for at in range(max(1, len(words) - _RUN + 1))}
