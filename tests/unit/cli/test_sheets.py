import csv
import subprocess
import sys

import openpyxl
import pytest
from rich.console import Console

from corrag.errors import InvalidInput
from corrag.schemas import Answer
from corrag_cli.batch import answer_sheet
from corrag_cli.sheets import read_sheet

ASKED = ["What is the dose, for adults?", "최대 용량은?"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,question\n1,"What is the dose, for adults?"\n2,최대 용량은?\n', "utf-8"),
        ("ID;Question\r\n1;What is the dose, for adults?\r\n;\r\n2;최대 용량은?\r\n", "utf-8-sig"),
        ("번호\t질문\n1\tWhat is the dose, for adults?\n2\t최대 용량은?", "utf-16"),
        ("Questions\n\nno;question\n1;What is the dose, for adults?\n2;최대 용량은?", "cp949"),
        ("QUESTION\nWhat is the dose, for adults?\n\n최대 용량은?\n", "utf-8"),
        ('"What is the dose, for adults?"\n최대 용량은?\n', "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "q.csv").write_bytes(text.encode(encoding))
    sheet = read_sheet(path)
    assert [row[sheet.question] for row in sheet.rows] == ASKED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,topic\n1,dose\n", "no column named"),
        ("", "no column"),
        ("id,question\n1,a, b\n", "row 2"),
    ],
)
def test_an_unclear_sheet_names_the_cause(tmp_path, text, cause):
    (path := tmp_path / "q.csv").write_text(text)
    with pytest.raises(InvalidInput, match=cause):
        read_sheet(path)


def ask(question, user):
    if question == "broken":
        raise InvalidInput("It is too long.")
    return Answer(text=f"=1+1 for {user}", status="answered")


def test_rows_keep_their_columns_and_no_answer_becomes_a_formula(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Audit"],
        [],
        ["Status", "Question", "User"],
        ["new", "Why?", "ann"],
        [7, "broken"],
    ):
        book.active.append(row)
    book.save(source := tmp_path / "q.xlsx")
    for name in ("a.xlsx", "a.csv"):
        assert answer_sheet(source, tmp_path / name, ask, Console()) == {"answered": 1, "error": 1}
    written = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [one.value for one in written[1]][:5] == [
        "Status",
        "Question",
        "User",
        "corrag_status",
        "answer",
    ]
    assert (written["E2"].value, written["E2"].data_type) == ("=1+1 for ann", "s")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][4] == "'=1+1 for ann" and rows[2][:6] == [
        "7",
        "broken",
        "",
        "error",
        "",
        "It is too long.",
    ]


def test_the_command_starts_without_a_model_library_or_a_driver():
    heavy = "torch onnxruntime transformers kiwipiepy numpy scipy sqlalchemy celery openai polars"
    code = f"import sys, corrag_cli.main; print(sorted(set({heavy.split()}) & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
