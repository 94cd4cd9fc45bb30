import gc
import gzip
import os
import signal
import subprocess
import sys
import tempfile

import pytest

from design_studio_nb import InvalidInputError
from tests.support.waiting import eventually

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
        ("지역,담당자,금액\r\n서울,김민수,5\r\n부산,이영희,7\r\n", "cp949"),
    ],
    ids=["gbk", "utf-16", "big5", "shift-jis", "korean"],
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


@pytest.mark.skipif(sys.platform == "win32", reason="It kills a process group, as Jupyter does.")
def test_a_killed_kernel_leaves_no_copy(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (tmp_path / "sales.csv").write_bytes(CHINESE.encode("gbk"))
    code = (
        "from pathlib import Path; from design_studio_nb import Workspace\n"
        "design = Workspace('.').create('shop'); design.bind(sales=Path('sales.csv')); print(flush=True); input()"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(temporary)}, "start_new_session": True}
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
    ) as kernel:
        kernel.stdout.readline()
        assert list(temporary.rglob("*.csv"))
        os.killpg(kernel.pid, signal.SIGKILL)
    eventually(lambda: not list(temporary.glob("design-studio-csv-*")))


def test_a_refusal_names_the_file_and_not_its_copy(design, tmp_path):
    (file := tmp_path / "sales.csv").write_bytes(f"{CHINESE}合计,,12\r\n".encode("gbk"))
    with pytest.raises(InvalidInputError, match=f"^{file} cannot be read without guessing"):
        design.bind(sales=file)


@pytest.mark.parametrize(
    "data",
    [
        "item,price\nTea,£5\n".encode("cp1252"),
        "Stadt,Größe\nMünchen,5\n".encode("cp1252"),
        "city,n\nPlzeň,5\nČeské Budějovice,7\n".encode("cp1250"),
        CHINESE.encode() + b"Caf\xe9,x,1\r\n",
    ],
    ids=["pounds", "german", "czech", "damaged utf-8"],
)
def test_an_encoding_that_could_be_misread_is_refused(design, tmp_path, data):
    (file := tmp_path / "sales.csv").write_bytes(data)
    with pytest.raises(InvalidInputError, match="Save it as CSV UTF-8"):
        design.bind(sales=file)
