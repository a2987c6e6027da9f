import json
from datetime import date

import pytest

from keste.crawl.parsing.body import read_body
from keste.crawl.parsing.page import parse_page
from keste.crawl.sources import load_sources
from keste.formats.articles import read_articles
from tests.builders import ROAD
from tests.site import SAMPLE

LAYOUTS = load_sources()["egemen"].layouts
TEASER = "Көрші ауданда қырық көшет отырғызылып, саябақ ашылды"


def json_ld(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


@pytest.mark.parametrize(
    ("markup", "paragraphs"),
    [
        ("<p><a href='/t'>Атырау</a>да 1<b>2</b>,5 м<sup>3</sup> су</p>", ["Атырауда 12,5 м³ су"]),
        (
            "<p>Бірінші<br>екінші</p>үшін\xadші\n жол<div>төртінші</div>",
            ["Бірінші", "екінші", "үшінші жол", "төртінші"],
        ),
        ("<blockquote><p>«Дәйексөз»</p><p><b><a href='/x'>Басқа мақала</a></b>.</p></blockquote>", ["«Дәйексөз»"]),
        ("<p>Мәтін</p><p>Фото: мұрағат</p><p>Суретті түсірген тілші</p><p>Оқи отырыңыз:</p>", ["Мәтін"]),
        ("<p>Фотокөрме ашылды.</p><p>Сурет салу үйірмесі бар.</p>", ["Фотокөрме ашылды.", "Сурет салу үйірмесі бар."]),
        ("<figure><img><figcaption>Жазу</figcaption></figure><script>x()</script><!-- y --><p>Мәтін</p>", ["Мәтін"]),
        ("<table><tr><td><p>Тараз</p></td><td>12</td><td>345</td></tr></table>", ["Тараз; 12; 345"]),
        ("<div>" * 3000 + "Терең", ["Терең"]),
    ],
    ids=range(8),
)
def test_body(markup, paragraphs):
    assert read_body(markup).paragraphs == paragraphs


def test_json_ld_comes_first_and_loses_its_teasers():
    article = {
        "@type": ["NewsArticle"],
        "headline": "&laquo;Жол&raquo;",
        "datePublished": "2024-02-29T18:30:00Z",
        "author": {"@id": "#desk"},
        "articleSection": ["Көлік"],
        "description": "Қысқаша",
        "articleBody": f"{ROAD}\n{TEASER}",
    }
    graph = json_ld(**{"@graph": [{"@id": "#desk", "name": "Редакция"}, article]})
    page = parse_page(
        f"{graph}<h1>Басқа</h1><div class='article-prose'><p>{ROAD}</p><p><a>{TEASER}</a></p></div>".encode(), LAYOUTS
    )
    assert (page.parser, page.text, page.title, page.author) == ("json-ld", ROAD, "«Жол»", "Редакция")
    assert (page.published, page.category, page.abstract) == (date(2024, 2, 29), "Көлік", "Қысқаша")


def test_a_cut_off_json_ld_body_gives_way_to_the_layout():
    markup = json_ld(**{"@type": "NewsArticle", "articleBody": ROAD[:20]}) + f"<div class='article-prose'>{ROAD}</div>"
    assert parse_page(markup.encode(), LAYOUTS).text == ROAD


def test_a_cut_off_json_ld_body_gives_way_to_the_general_extractor_too():
    paragraphs = SAMPLE[0].text.split("\n")
    markup = json_ld(**{"@type": "NewsArticle", "articleBody": f"<p>{paragraphs[0]}\ud83d</p>"})
    page = parse_page(f"{markup}<body><article><p>{'</p><p>'.join(paragraphs)}</p></article>".encode(), LAYOUTS)
    assert (page.parser, page.text) == ("general", SAMPLE[0].text)


def test_an_unknown_markup_is_read_by_the_general_extractor():
    text = SAMPLE[0].text
    paragraphs = "".join(f"<p><i>{line[:3]}</i>{line[3:]}</p>" for line in text.split("\n"))
    markup = f"""<html><head><meta property="article:published_time" content="2024-01-17"></head><body>
        <ul class="menu"><li><a href="/">Басты бет</a></li><li>Инвестиция</li></ul>
        <article><h1>Тақырып</h1>{paragraphs}<p><a href="/x">{TEASER}</a></p><p>Фото: мұрағат</p></article>
        <footer><p>Барлық құқық қорғалған. Материалды көшіріп басу үшін рұқсат керек.</p></footer></body></html>"""
    page = parse_page(markup.encode(), LAYOUTS)
    assert (page.parser, page.title, page.published, page.text) == ("general", "Тақырып", date(2024, 1, 17), text)


@pytest.mark.parametrize(("meta", "charset"), [('<meta charset="windows-1251">', None), ("", "windows-1251")])
def test_a_windows_1251_page(meta, charset):
    data = f"{meta}<div class='article-prose'>{ROAD}</div>".encode("cp1251", "xmlcharrefreplace")
    assert parse_page(data, LAYOUTS, charset).text == ROAD


def test_one_bad_byte_spoils_only_itself():
    data = f"<div class='article-prose'>{ROAD}".encode() + b"\xff</div>"
    assert parse_page(data, LAYOUTS).text == ROAD + "\ufffd"


@pytest.mark.parametrize(
    "data",
    [b"", b"<html><body><div id='root'></div><script>load()</script></body></html>", b"\x00\x01", b"<head></head>"],
)
def test_a_page_with_no_article_has_no_text(data):
    assert parse_page(data, LAYOUTS).text == ""


def test_a_saved_page_is_one_article(tmp_path):
    (tmp_path / "saved.html").write_text(f"<title>Жол</title><p>{ROAD}</p>", encoding="utf-8")
    (article,) = read_articles([tmp_path / "saved.html"])
    assert (article.id, article.title, article.text) == ("saved", "Жол", ROAD)
