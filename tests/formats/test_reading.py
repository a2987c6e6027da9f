import json
from datetime import date, datetime

import openpyxl
import pytest

from keste.corpus.screening import MOST_CHARACTERS
from keste.errors import InputError
from keste.formats import records
from keste.formats.articles import read_articles
from keste.formats.labels import read_labelled
from keste.kazakh.dates import read_date
from keste.types.article import Article
from tests.builders import ROAD

ARTICLE = Article(ROAD, "7", published=date(2024, 3, 5))
FIELDS = {"id": 7, "published": "2024-03-05", "text": ROAD}


@pytest.fixture
def read(tmp_path):
    def read_file(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_articles([tmp_path / name]))

    return read_file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n" + json.dumps(FIELDS) + "\r\n\r\n"),
        ("a.json", json.dumps([FIELDS], indent=2).encode("utf-16")),
        ("a.json", json.dumps({"articles": [FIELDS]})),
        ("a", json.dumps({name.upper(): value for name, value in FIELDS.items()})),
        ("a.csv", f'id,published,text\r\n7,2024-03-05,"{ROAD}"\r\n'.encode("utf-8-sig")),
        ("a.CSV", f"sep=;\nЕсеп, 2024;;\n\n ID ;Date;Мәтін\n;;\n7;05.03.2024;{ROAD}\n"),
        ("a.tsv", f"id\tpublished\ttext\n7\t5 наурыз 2024 ж.\t{ROAD}".encode("utf-16")),
    ],
)
def test_files_as_people_save_them(read, name, content):
    assert read(name, content) == [ARTICLE]


def test_a_workbook_with_a_title_and_a_cover_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("articles")
    for row in (["Есеп"], [], ["Id", "Published", "Text"], [7, date(2024, 3, 5), ROAD], []):
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert list(read_articles([tmp_path / "a.xlsx"])) == [ARTICLE]


def test_a_text_file_is_one_article_with_its_line_ends(read):
    assert read("note.txt", f"{ROAD}\r\n{ROAD}".encode("utf-16")) == [Article(f"{ROAD}\r\n{ROAD}", "note")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": " "}', "empty"),
        ('{"text": "\\u0000\\u0001PNG"}', "binary"),
        ('{"text": "Қала \\ud800"}', "binary"),
        ('{"text": "В городе построили 5 школ."}', "not Kazakh"),
        (json.dumps({"text": "қ" * (MOST_CHARACTERS + 1)}), "over the limit"),
        ('{"text": 5}', "not a string"),
        ('{"text": "Қала', "not valid JSON"),
        ('{"text": ' + "[" * 100_000, "not valid JSON"),
        ("[1]", "not a JSON object"),
        (json.dumps(FIELDS | {"published": "05/03/2024"}), "two ways"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_article_is_named_and_the_others_go_on(read, line, cause):
    first, refusal, last = read("a.jsonl", "\n".join([json.dumps(FIELDS), line, json.dumps(FIELDS)]))
    assert first == last == ARTICLE
    assert cause in refusal.cause
    assert refusal.where.endswith("a.jsonl:2")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", ROAD.encode("kz1048"), "save the file as UTF-8"),
        ("a.csv", "id,name\n1,2", "no column is headed `text`"),
        ("a.csv", "id,text\n", "holds no article"),
        ("a.csv", f"id,text\n1,{ROAD}", "more cells than the header"),
        ("a.csv", f'id,text\n1,"{ROAD}', "quotation mark"),
        ("a.xlsx", "no workbook", "not an xlsx"),
        ("a.pdf", "%PDF", "are not read"),
        ("a.json", "[{", "not valid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, name, content, cause):
    (refusal,) = read(name, content)
    assert cause in str(refusal)
    assert name in str(refusal)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(records, "MOST_BYTES", 10)
    assert "split it" in read("a.txt", ROAD)[0].cause


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05", "2024/3/5", "5.3.2024", "05.03.24", "March 5, 2024", "5 марта 2024 г.", "2024 жылғы 5 наурыз",
        "5 Наурыз, 2024", "2024-03-04T20:30:00Z", "Mon, 04 Mar 2024 20:30:00 GMT", "45356", 1709596800,
        datetime.fromisoformat("2024-03-05T23:00"),
    ],
)  # fmt: skip
def test_dates(written):
    assert read_date(written) == date(2024, 3, 5)


@pytest.mark.parametrize("written", ["2024", "2024-03", "5 наурыз", "кеше", "2024-02-31", "0001-01-01"])
def test_a_date_is_never_completed_by_guessing(written):
    with pytest.raises(ValueError, match="the date"):
        read_date(written)


def test_a_label_that_misquotes_its_text_is_named(tmp_path):
    label = {"value": None, "subject": [{"text": "жол", "start": 0, "end": 3}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(FIELDS | {"facts": [label]}))
    with pytest.raises(InputError, match=r"a\.jsonl:1: 'жол' is not what the text has"):
        read_labelled([tmp_path / "a.jsonl"])
