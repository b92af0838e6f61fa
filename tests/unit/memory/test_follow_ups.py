from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.packs import load_pack
from corrag.schemas import Answer, Cell, Citation, Table
from corrag_memory.follow_ups.resolve import Earlier, resolve

LEAFLET = "Metformin: nausea. Avoid alcohol. Store it dry. Kidney disease. 음주 보관"
DOSE = "What is the maximum dose of metformin for adults?"
DOSE_KO = "메트포르민의 성인 최대 용량은?"
WELD = "강판 전기아크용접 V형 3mm 용접공 품은?"


def after(question, typed, pack="general", title="Metformin 메트포르민", answer=None):
    answer = answer or Answer(
        text="…", status="answered", citations=[Citation(document_id="d", quote="…", title=title)]
    )
    earlier = Earlier(
        question, answer, lambda words: all(w.lower() in LEAFLET.lower() for w in words)
    )
    return resolve(load_pack(pack, Path("none")), typed, earlier)


@pytest.mark.parametrize("pack", ["general", "medical"])
@pytest.mark.parametrize(
    ("question", "typed", "meant"),
    [
        (DOSE, "and its side effects?", "What are the side effects of metformin?"),
        (DOSE, "What are the side effects?", "What are the side effects of metformin?"),
        (DOSE, "Side effects?", "What are the Side effects of metformin?"),
        (DOSE, "What are its side effects?", "What are metformin's side effects?"),
        (DOSE, "How should it be stored?", "How should metformin be stored?"),
        (DOSE, "Thanks! Can I take it with ibuprofen?", "Can I take metformin with ibuprofen?"),
        (DOSE, "Is it safe in pregnancy?", "Is metformin safe in pregnancy?"),
        (DOSE, "Can she take it?", "Can she take metformin?"),
        (DOSE, "What about children?", DOSE.replace("adults", "children")),
        (DOSE, "and for ibuprofen?", DOSE.replace("metformin", "ibuprofen")),
        (DOSE, "How about zorblatin?", DOSE.replace("metformin", "zorblatin")),
        (DOSE, "And the starting dose?", DOSE.replace("maximum", "starting")),
        (DOSE, "and in kidney disease?", f"{DOSE[:-1]} in kidney disease?"),
        (DOSE, "What about alcohol?", "metformin alcohol?"),
        (DOSE, "Why?", f"Why: {DOSE}"),
        (DOSE_KO, "부작용은?", "메트포르민 부작용은?"),
        (DOSE_KO, "그럼 부작용은 뭐예요?", "메트포르민 부작용은 뭐예요?"),
        (DOSE_KO, "그 약은 어떻게 보관하나요?", "메트포르민은 어떻게 보관하나요?"),
        (DOSE_KO, "보관은 어떻게 하나요?", "메트포르민 보관은 어떻게 하나요?"),
        (DOSE_KO, "소아는요?", DOSE_KO.replace("성인", "소아")),
        (DOSE_KO, "그럼 이부프로펜은?", DOSE_KO.replace("메트포르민", "이부프로펜")),
    ],
)
def test_a_follow_up_on_a_leaflet(pack, question, typed, meant):
    assert after(question, typed, pack) == meant


@pytest.mark.parametrize(
    ("question", "typed", "meant"),
    [
        (WELD, "그럼 4mm는?", WELD.replace("3mm", "4mm")),
        (WELD, "4mm는요?", WELD.replace("3mm", "4mm")),
        (WELD, "그럼 5는?", WELD.replace("3mm", "5mm")),
        (WELD, "U형 6mm일 때는?", WELD.replace("V형 3mm", "U형 6mm")),
        ("What was Acme's revenue in 2019?", "And in 2020?", "What was Acme's revenue in 2020?"),
        ("What was Acme's revenue in 2019?", "and Globex?", "What was Globex's revenue in 2019?"),
        ("What was the revenue in 2019?", "and the year before?", "What was the revenue in 2018?"),
        ("What did Acme earn?", "And United's?", "What did United earn?"),
        ("How long is annual leave?", "What about sick leave?", "How long is sick leave?"),
        ("2023년 녹차 시장 규모는?", "그럼 홍차는?", "2023년 홍차 시장 규모는?"),
        ("What is the torque of an M8 bolt?", "M10?", "What is the torque of an M10 bolt?"),
        (
            "What is the notice period for employees?",
            "And for contractors?",
            "What is the notice period for contractors?",
        ),
        (
            "How many vacation days do I get?",
            "Can I carry them over?",
            "Can I carry vacation days over?",
        ),
    ],
)
def test_one_thing_is_swapped(question, typed, meant):
    assert after(question, typed, title="Handbook") == meant


def test_a_table_says_which_label_gives_way():
    table = Table(
        document_id="d",
        table_id="t",
        title="",
        columns=["Region", "Sales", "Profit"],
        rows=[["North", "5", "1"], ["South", "7", "2"]],
        total_rows=2,
    )
    cell = Cell(document_id="d", table_id="t", row=0, column=1, value="5")
    answer = Answer(text="5", status="answered", cells=[cell], tables=[table])
    question = "What were the sales in the north?"
    assert after(question, "and the south?", answer=answer) == "What were the sales in the south?"
    assert after(question, "And profit?", answer=answer) == "What were the profit in the north?"


def test_he_is_the_one_whom_the_answer_named():
    answer = Answer(text="Acme was founded by Ren Okabe.", status="answered")
    meant = after("Who founded Acme?", "Where was he born?", answer=answer)
    assert meant == "Where was Ren Okabe born?"


@pytest.mark.parametrize("pack", ["general", "medical"])
@pytest.mark.parametrize(
    "typed",
    [
        "What are the opening hours?",
        "What about parking?",
        "What are the side effects of ibuprofen?",
        "And what is the maximum dose of ibuprofen?",
        "Is it safe to take ibuprofen?",
        "How long does it take to get a refund?",
        "I take warfarin. What are its side effects?",
        "What is ibuprofen, and how does it work?",
        "Do contractors get their own laptop?",
        "Different question: what is the price?",
        "Thanks!",
        "이부프로펜 부작용은?",
        "연차 휴가 일수는?",
        "그럼 배관 용접은 풍속이 얼마면 중지하나요?",
        "주차장은 어디인가요?",
    ],
)
def test_a_new_topic_is_not_dragged_back(pack, typed):
    assert after(DOSE_KO if typed[0] > "z" else DOSE, typed, pack) is None


WORDS = (
    "and what about it its for 4mm 2020 V형 그럼 은 는 ? . metformin children ( \\ The he 3".split()
)
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join) | st.text(min_size=1)


@given(TEXTS, TEXTS)
@settings(max_examples=120, derandomize=True, deadline=None)
def test_any_text_gives_a_question_of_bounded_length_or_none(question, typed):
    meant = after(question, typed, "medical")
    assert meant is None or 0 < len(meant) <= len(question) + 2 * len(typed) + 20
