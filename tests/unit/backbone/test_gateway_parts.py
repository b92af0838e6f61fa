import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.messages import Ask, Scope
from corrag.schemas import Answer, Choice
from corrag.settings import Policy
from corrag.spreadsheets import csv_bytes
from corrag.store.jobs import JobRow
from corrag_gateway.choices import _picked, resume_clarified

CHOICES = [Choice(id="t1", label="V형 용접"), Choice(id="t2", label="U형 용접")]


def through_csv(cell):
    body = csv_bytes([[cell, "b"]] * 2)
    header, row = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
    assert header == row
    return row[0]


@pytest.mark.parametrize("cell", ["=1+1", " =A1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "＝1", "\r=1"])
def test_a_formula_is_made_inert(cell):
    assert through_csv(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["0.030", "007", "-1,200.5", "+3%", "-", "", 'a,"b"\n다'])
def test_a_value_is_kept_as_it_is(cell):
    assert through_csv(cell) == cell


@settings(derandomize=True, deadline=None, database=None)
@given(st.text('=+-@\t\r\n ,"A1(가'))
def test_no_cell_is_lost_or_starts_a_formula(cell):
    written = through_csv(cell)
    assert written in (cell, f"'{cell}")
    assert not written.lstrip().startswith(("=", "@"))


def ask(question, user_id=None):
    scope = Scope(tenant="t", collection_id=1, version=1)
    return Ask(
        question=question, scope=scope, policy=Policy(), conversation_id="c", user_id=user_id
    )


def after_choices(reply):
    message = ask("용접 품셈").model_dump_json()
    result = Answer(text="?", status="clarify", choices=CHOICES).model_dump_json()
    last = JobRow(
        "j", "t", "ask", "done", 0, 0, 0, None, 0, 1, None, "", "c", None, message, result
    )
    resumed = resume_clarified(reply, last)
    return resumed.question, resumed.choice


@pytest.mark.parametrize("typed", ["t2", "u형용접", "2", "2번", "U형"])
def test_a_typed_choice_resumes_the_question(typed):
    assert after_choices(ask(typed)) == ("용접 품셈", "t2")


@pytest.mark.parametrize("reply", [ask("용접"), ask("0"), ask("3"), ask("?"), ask("t2", "other")])
def test_anything_else_is_a_new_question(reply):
    assert after_choices(reply) == (reply.question, None)


@pytest.mark.parametrize(
    ("typed", "labels", "meant"),
    [
        ("5 mg", ["25 mg", "50 mg"], None),
        ("1.5 mm", ["15 mm", "20 mm"], None),
        ("male", ["Female", "Men"], None),
        ("3", ["2 mm", "3 mm", "4 mm"], None),
        ("3번", ["2 mm", "3 mm", "4 mm"], "4 mm"),
        ("1.5mm", ["Plate, 1.5 mm", "Plate, 15 mm"], "Plate, 1.5 mm"),
    ],
)
def test_a_choice_is_picked_by_whole_words_and_figures(typed, labels, meant):
    picked = _picked(typed, [Choice(id=f"c{at}", label=one) for at, one in enumerate(labels)])
    assert (picked and picked.label) == meant


@pytest.mark.parametrize(("history", "choice"), [(["용접 품셈"], "t2"), (["Hi"], None), ([], None)])
def test_a_chat_resumes_only_its_own_question(history, choice):
    assert after_choices(ask("2").model_copy(update={"history": history}))[1] == choice
