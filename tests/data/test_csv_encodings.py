import gc
import gzip
import tempfile

import pytest

from design_studio_nb import InvalidInputError

CHINESE = "地区,销售员,金额\r\n华东,李喆,5\r\n新疆维吾尔自治区,王芳,7\r\n"


def rows(design):
    return design.data.frame("sales").to_csv(index=False, lineterminator="\r\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CHINESE, "gbk"),
        (CHINESE, "utf-16"),
        ("地區,銷售員,金額\r\n臺北市,陳怡君,5\r\n高雄市,林志豪,7\r\n", "cp950"),
        ("地域,担当者,金額\r\n東京,さとう,5\r\n大阪,スズキ,7\r\n", "cp932"),
        ("Stadt,Größe\r\nMünchen,5\r\nKöln,7\r\n", "cp1252"),
        ("name,n\r\n" + "Anna,1\r\n" * 500 + "Café René,2\r\n", "cp1252"),
    ],
    ids=["gbk", "utf-16", "big5", "shift-jis", "german", "one late line"],
)
def test_a_file_that_excel_saved_in_a_code_page_is_read(design, tmp_path, text, encoding):
    (file := tmp_path / "sales.csv").write_bytes(text.encode(encoding))
    design.bind(sales=file)
    assert rows(design) == text


def test_the_copy_follows_its_file_keeps_folder_columns_and_is_deleted(design, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    (folder := tmp_path / "sales/year=2026").mkdir(parents=True)
    (folder / "a.csv.gz").write_bytes(gzip.compress(CHINESE.encode("gbk")))
    design.bind(sales=folder.parent)
    assert "李喆,5,2026" in rows(design)
    (folder / "a.csv.gz").write_bytes(gzip.compress(f"{CHINESE}华南,张伟,9\r\n".encode("gbk")))
    assert "张伟,9,2026" in rows(design)
    design.data.unbind("sales")
    gc.collect()
    assert list(temporary.rglob("*.csv")) == []


def test_a_refusal_names_the_file_and_not_its_copy(design, tmp_path):
    (file := tmp_path / "sales.csv").write_bytes(f"{CHINESE}合计,,12\r\n".encode("gbk"))
    with pytest.raises(InvalidInputError, match=f"^{file} cannot be read without guessing"):
        design.bind(sales=file)


def test_utf8_with_a_damaged_line_is_refused_and_not_misread(design, tmp_path):
    (file := tmp_path / "sales.csv").write_bytes(CHINESE.encode() + b"Caf\xe9,x,1\r\n")
    with pytest.raises(InvalidInputError, match="Save it as CSV UTF-8"):
        design.bind(sales=file)
