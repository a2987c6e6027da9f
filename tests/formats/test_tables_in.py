import openpyxl
import pytest

from keste.errors import InputError
from keste.formats.tables import read_tables
from tests.builders import table

EXPECTED = table("Өңір | Сомасы | Үлесі", "Атырау | 2,5 | 12%", "Ақтөбе | 3 | 7%", title="Бюджет")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.md",
            "# Бюджет\n\n| Өңір | Сомасы | Үлесі |\n|--|--|--|\n| Атырау | 2,5 | 12% |\n| Ақтөбе | 3 | 7% |\n",
            "utf-8",
        ),
        ("a.csv", 'Бюджет\nӨңір,Сомасы,Үлесі\nАтырау,"2,5",12%\nАқтөбе,3,7%\n', "utf-8"),
        (
            "a.CSV",
            "sep=;\r\nБюджет;;;\r\n;;;\r\nӨңір;Сомасы;Үлесі;\r\nАтырау; 2,5;12%;\r\n\r\nАқтөбе;3;7%;\r\n",
            "utf-8-sig",
        ),
        ("a.tsv", "Бюджет\nӨңір\tСомасы\tҮлесі\nАтырау\t2,5\t12%\nАқтөбе\t3\t7%", "utf-16"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_tables(tmp_path / name) == [EXPECTED]


def test_a_workbook_as_it_is_shown(tmp_path):
    sheet = (workbook := openpyxl.Workbook()).active
    for row in (
        [None, "Бюджет"],
        [],
        [None, *EXPECTED.columns],
        [None, "Атырау", "2,5", 0.12],
        [None, "Ақтөбе", 3, 0.07],
    ):
        sheet.append(row)
    sheet["D4"].number_format = sheet["D5"].number_format = "0%"
    workbook.create_sheet("empty")
    workbook.save(tmp_path / "a.xlsx")
    assert read_tables(tmp_path / "a.xlsx") == [EXPECTED]


@pytest.mark.parametrize(("text", "cause"), [("a,b\n1,2\n3,4\n5,6,7\n", "ragged: row 3"), ("\n", "no table")])
def test_a_bad_table_says_why(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_tables(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (",Sales\nOral,10\nAral,20\n", (" | Sales", "Oral | 10", "Aral | 20")),
        ("Баға\n1,5\n2,5\n", ("Баға", "1,5", "2,5")),
        ("City,Exports,\n,2023,2024\nOral,1,2\n", ("City | Exports, 2023 | Exports, 2024", "Oral | 1 | 2")),
        ("Place,Exports,\nCity,2023,2024\nOral,1,2\n", ("Place, City | Exports, 2023 | Exports, 2024", "Oral | 1 | 2")),
        ("City,Grain,\nOral,n/a,new\nAral,2,old\n", ("City | Grain | ", "Oral | n/a | new", "Aral | 2 | old")),
        (
            "City,Founded,\nShu,1928,new\nAral,1905,old\n",
            ("City | Founded | ", "Shu | 1928 | new", "Aral | 1905 | old"),
        ),
        ("City,Grain\n,tonnes\nOral,1\n", ("City | Grain, tonnes", "Oral | 1")),
    ],
)
def test_headers_of_other_shapes(tmp_path, text, lines):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    assert read_tables(tmp_path / "a.csv") == [table(*lines)]


def test_a_code_page_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Город;Цена\nОмск;5", "cp1251")
    with pytest.raises(InputError, match="not UTF-8"):
        read_tables(tmp_path / "a.csv")
