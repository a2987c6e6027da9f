from dataclasses import replace

import pytest
from yarl import URL

from keste.crawl.addresses import article_id, own_address
from keste.crawl.contact import user_agent
from keste.crawl.sources import load_sources
from keste.errors import InputError
from keste.settings import Settings
from keste.workflows.crawl.run import choose_sources

EGEMEN = load_sources()["egemen"]


@pytest.fixture
def declare(tmp_path):
    def load(text):
        (tmp_path / "sources.toml").write_text(text, encoding="utf-8-sig")
        return load_sources(tmp_path / "sources.toml")

    return load


def test_four_outlets_ship_and_only_egemen_is_on():
    enabled = {name: source.enabled for name, source in load_sources().items()}
    assert enabled == {"egemen": True, "tengrinews": False, "inbusiness": False, "elordainfo": False, "demo": False}


def test_a_user_adds_an_outlet_and_changes_another(declare):
    sources = declare(
        "[mine]\nhome = 'https://news.example'\narticles = ['^/a/(\\d+)']\n[egemen.layouts.new]\nbody = '.x'"
    )
    assert article_id(sources["mine"], URL("https://news.example/a/7")) == "7"
    assert list(sources["egemen"].layouts) == ["new", "next", "laravel"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[mine]\nhome = 'news.example'\narticles = ['(a)']", "mine.home"),
        ("[egemen]\nfeed = '/rss'", "egemen.feed: Extra"),
        ("[egemen]\narticles = ['/news/']", "exactly one"),
        ("[egemen.layouts.x]\nbody = 'div['", "not a CSS selector"),
        ("enabled = true", "under a source's heading"),
        ("[egemen", "sources.toml"),
    ],
)
def test_a_wrong_declaration_is_named(declare, text, message):
    with pytest.raises(InputError, match=message):
        declare(text)


def test_no_real_site_without_a_contact():
    settings = Settings.from_environment()
    with pytest.raises(InputError, match="set KESTE_CONTACT"):
        choose_sources(settings, [])
    with pytest.raises(InputError, match="set KESTE_CONTACT"):
        choose_sources(settings, ["demo", "egemen"], may_use_demo=True)
    assert [source.name for source in choose_sources(settings, [], may_use_demo=True)] == ["demo"]
    assert choose_sources(replace(settings, contact="desk@news.example"), [], may_use_demo=True) == [EGEMEN]


def test_a_contact_cannot_add_a_header():
    assert user_agent(EGEMEN, "desk@news.example").endswith("(+desk@news.example)")
    with pytest.raises(InputError, match="one line"):
        user_agent(EGEMEN, "desk\r\nCookie: x")


@pytest.mark.parametrize(
    "address",
    [
        "/article/4061-zhol-№5",
        "https://www.egemen.kz/article/4061-zhol-%E2%84%965?utm_source=x#top",
        "https://egemen.kz/amp/article/4061-zhol",
        "https://EGEMEN.kz/news/article4061-zhol/?fbclid=1",
    ],
)
def test_every_address_of_an_article_gives_one_id(address):
    assert article_id(EGEMEN, own_address(EGEMEN, address)) == "4061"


@pytest.mark.parametrize(
    "address",
    [
        "https://ru.egemen.kz/news/a",
        "//other.example/news/a",
        "https://egemen.kz:81/",
        "https://egemen.kz@other.example/",
        "file:///etc/passwd",
        "http://[",
    ],
)
def test_other_hosts_are_not_the_sources_own(address):
    assert own_address(EGEMEN, address) is None
