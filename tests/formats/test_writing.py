import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.markdown import MarkdownTable, loose_tables, parse_tables, table_lines
from keste.extraction.tables.static import static_table
from keste.formats.extractions import WRITERS, Extracted
from keste.formats.jsonl import read_extraction
from keste.types.article import Article, Refusal
from keste.types.table import Extraction
from tests.builders import document, fact

TEXT = "😀 <script>document.title='run'</script>\r\n=cmd|қала жолына 2,5 млрд теңге бөлінді.\u2028"


@pytest.fixture
def result():
    doc = document(TEXT)
    found = fact(doc, 0, "=cmd|қала жолына", "бөлінді", status="planned")
    article = Article(TEXT, "@a1", url="javascript:alert(1)", title="<b>Жол</b>")
    return Extracted(article, Extraction("@a1", (found,), (static_table([fact_cells(doc, found)]),)))


def written(name, *results):
    out = io.BytesIO()
    WRITERS[name](results, out)
    return out.getvalue()


@given(st.lists(st.lists(st.text("қ1|\\\n *_`<>&;br-:#"), min_size=2, max_size=2), min_size=1))
def test_any_cells_survive_markdown(rows):
    tidy = [tuple(" ".join(cell.split()) for cell in row) for row in rows]
    assert parse_tables("\n".join(table_lines(rows[0], rows[1:]))) == [MarkdownTable(tidy[0], tuple(tidy[1:]))]


def test_other_peoples_markdown():
    markdown = "Кесте:\r\n\r\n**Қала** | Саны\r\n:--- | ---:\r\nТараз<br>қ. | 5 | артық\r\n\r\nСоңы"
    assert parse_tables(markdown) == [MarkdownTable(("Қала", "Саны"), (("Тараз қ.", "5", "артық"),))]


def test_markdown_keeps_a_pipe_in_its_cell(result):
    (table,) = parse_tables(written("markdown", result).decode())
    assert table.rows == result.extraction.tables[0].rows


def test_jsonl_has_one_line_an_article_and_reads_back(result):
    first, second = written("jsonl", result, Refusal("b", "the text is empty")).decode().splitlines()
    assert read_extraction(first) == result.extraction
    assert json.loads(second) == {
        "id": "b",
        "facts": [],
        "tables": [],
        "removed": [],
        "repeats": [],
        "failures": [],
        "error": "the text is empty",
    }


def test_csv_has_typed_numbers_and_no_formula(result):
    data = written("csv", result)
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert data.startswith("\ufeff".encode())
    assert (row["article_id"], row["subject"], row["number"], row["status"]) == (
        "'@a1",
        "'=cmd|қала жолы",
        "2500000000",
        "planned",
    )


def test_xlsx_has_typed_numbers_and_no_formula(result):
    workbook = openpyxl.load_workbook(io.BytesIO(written("xlsx", result)))
    row = dict(zip(*workbook["facts"].values, strict=True))
    assert (row["subject"], row["number"]) == ("=cmd|қала жолы", 2_500_000_000)
    assert workbook["static"]["C2"].value == "=cmd|қала жолына бөлінді"
    assert not [cell for sheet in workbook for cells in sheet for cell in cells if cell.data_type == "f"]


def test_html_shows_markup_as_text_and_lights_up_a_source(result, page, tmp_path):
    (tmp_path / "tables.html").write_bytes(written("html", result))
    page.goto((tmp_path / "tables.html").as_uri())
    page.hover("td:has-text('млрд')")
    assert page.locator(".text .lit").all_inner_texts() == ["2,5 млрд теңге"]
    assert "<script>" in page.inner_text(".text")
    assert (page.title(), page.inner_text("h2"), page.locator("a").count()) == ("Keste tables", "<b>Жол</b>", 0)


@given(
    st.lists(st.lists(st.text("аб|*\\ 1", min_size=1).map("x{}x".format), min_size=2, max_size=2), min_size=1),
    st.booleans(),
)
def test_a_loosely_written_table_loses_no_row(rows, has_rule):
    header, rule, *lines = table_lines(rows[0], rows[1:])
    (found,) = loose_tables("\n\n".join([header, *[rule] * has_rule, *lines]))
    assert [found.columns, *found.rows] == [tuple(" ".join(cell.split()) for cell in row) for row in rows]
