"""Which articles are copies of those that must be held out. Unlike MinHash, it is exact, and finds excerpts too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from keste.types.article import TRACKING_PARAMETER, Article

_RUN = 4  # words
_MOST_HOLDERS = 100  # A run that is in more articles says nothing, and would make the time quadratic.
_SHARED = 0.5  # of the shorter text's runs
_CAUTIOUS, _FEWEST_SHARED = 0.3, 15  # Two short texts share a few runs by chance.


class HeldOut:
    def __init__(self, articles: Iterable[Article], *, is_cautious: bool = False) -> None:
        """Leaving an article out of training costs little, so there a smaller share may count as a copy."""
        self._is_cautious = is_cautious
        self._articles = list(articles)
        self._by_address = {plain_address(each.url): each for each in self._articles if each.url}
        self._by_text = {each.text: each for each in self._articles}
        self._holders: dict[int, list[int]] = defaultdict(list)
        for number, article in enumerate(self._articles):
            for run in _runs(article.text):
                self._holders[run].append(number)
        self._boilerplate = {run for run, holders in self._holders.items() if len(holders) > _MOST_HOLDERS}
        self._sizes = Counter(
            n for run, holders in self._holders.items() if run not in self._boilerplate for n in holders
        )

    def original_of(self, article: Article) -> Article | None:
        """The held-out article that has the same address, or shares half of the shorter one's text."""
        if same := self._by_text.get(article.text) or self._by_address.get(plain_address(article.url or "")):
            return same
        runs = _runs(article.text) - self._boilerplate if self._articles else set()
        shared = Counter(number for run in runs for number in self._holders.get(run, ()))
        found = (n for n, count in shared.most_common() if self._is_copy(count, min(len(runs), self._sizes[n])))
        return next((self._articles[number] for number in found), None)

    def _is_copy(self, shared: int, shorter: int) -> bool:
        return shared >= _SHARED * shorter or (self._is_cautious and shared >= max(_CAUTIOUS * shorter, _FEWEST_SHARED))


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
