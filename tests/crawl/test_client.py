import asyncio
import gzip
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from yarl import URL

from keste.crawl.client import DisallowedError, open_client
from keste.crawl.transport import FetchError
from keste.errors import CrawlError
from keste.workflows.crawl.run import CrawlRun
from tests.site import Site, answer


@pytest.fixture
def get(site):
    async def fetch(path, **changes):
        async with open_client(site.source(**changes), "desk@news.example") as client:
            fetch_path.ledger = client.requests
            return await client.get(URL(site.url + path, encoded=True))

    def fetch_path(path, **changes):
        return asyncio.run(fetch(path, **changes))

    return fetch_path


def in_turn(*handlers):
    waiting = iter(handlers)
    return lambda request: next(waiting)(request)


def gaps(site, path):
    return [later - earlier for earlier, later in pairwise(at for seen, _, at in site.seen if seen == path)]


def test_a_429_is_tried_again_after_the_time_it_asks_for(site, get):
    site.overrides["/a"] = in_turn(answer(status=429, Retry_After="1"), answer("ok"))
    assert get("/a").body == b"ok"
    assert gaps(site, "/a")[0] >= 1
    assert (get.ledger[-1].status, get.ledger[-1].tries, get.ledger[-1].error) == (200, 2, None)
    assert "desk@news.example" in site.seen[-1][1]["User-Agent"]


def test_waits_double_for_ten_tries(site, get):
    site.overrides["/a"] = answer(status=503)
    with pytest.raises(FetchError, match="HTTP 503, after 10 tries"):
        get("/a", backoff_seconds=0.001)
    assert [gap >= 0.0005 * 2**at for at, gap in enumerate(gaps(site, "/a"))] == [True] * 9


def test_a_404_is_not_tried_again(site, get):
    with pytest.raises(FetchError, match="HTTP 404"):
        get("/a")
    assert site.asked_for("/a") == ["/a"]


def test_robots_rules_go_by_the_longest_match_and_hold_after_a_redirect(site, get):
    site.robots = "User-agent: *\nDisallow: /\n\nUser-agent: keste\nDisallow: /*/private\nAllow: /a/private-not$"
    site.overrides |= {"/a/private-not": answer("ok"), "/b": answer(status=302, Location="/b/private")}
    assert get("/a/private-not").body == b"ok"
    with pytest.raises(DisallowedError):
        get("/b")
    assert not site.asked_for("/b/private")


def test_a_missing_robots_file_allows_all_and_an_unreachable_one_nothing(site, get):
    site.overrides |= {"/a": answer("ok"), "/robots.txt": answer(status=404)}
    assert get("/a").body == b"ok"
    site.overrides["/robots.txt"] = answer(status=500)
    with pytest.raises(CrawlError, match="not answering"):
        get("/a", tries=2)
    assert site.asked_for("/a") == ["/a"]


def test_a_redirect_off_the_host_is_not_followed(site, get):
    with Site().serving() as other:
        site.overrides["/a"] = answer(status=301, Location=other.url + "/news/a")
        with pytest.raises(FetchError, match="off the source's hosts"):
            get("/a")
        assert other.seen == []


def test_a_redirect_keeps_its_quoting_and_a_loop_ends(site, get):
    async def only_as_spelt(request):
        return await (answer("ok") if request.raw_path == "/a%2Cb" else answer(status=301, Location="/a%2Cb"))(request)

    site.overrides |= {"/a,b": only_as_spelt, "/loop": answer(status=302, Location="/loop")}
    assert get("/a,b").body == b"ok"
    with pytest.raises(FetchError, match="redirects"):
        get("/loop")


def test_a_gzip_bomb_is_refused(site, get):
    site.overrides["/a"] = answer(gzip.compress(bytes(100 * 2**20), 1), Content_Encoding="gzip")
    with pytest.raises(FetchError, match="over the limit"):
        get("/a")


@pytest.mark.parametrize(
    "challenge", [answer(status=403, cf_mitigated="challenge"), answer("<title>Just a moment...</title>", 503)]
)
def test_a_challenge_stops_the_crawl_at_once(site, get, challenge):
    site.overrides["/a"] = challenge
    with pytest.raises(CrawlError, match="challenge page"):
        get("/a")
    assert site.asked_for("/a") == ["/a"]


def test_the_rate_holds_across_tasks(site, any_store):
    site.overrides["/a"] = answer("ok")

    async def task():
        async with CrawlRun(any_store, site.source(delay_seconds=0.1), "run").client() as client:
            await asyncio.gather(*(client.get(URL(site.url + "/a")) for _ in range(4)))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: asyncio.run(task()), range(3)))
    times = [at for _, _, at in site.seen]
    assert len(times) == 15
    assert times[-1] - times[0] > 0.1 * 11  # Each task by itself would need 0.4 s.
