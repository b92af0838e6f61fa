import pytest

from corrag.messages.tools import Finding, Observation
from corrag.schemas import Answer, Cell
from corrag.text.purpose import purpose_of
from corrag_retrieve.routing import Bearings, route, settled
from support.rounds import a_round, evidence

CELL = Cell(document_id="d", table_id="t", row=0, column=1, value="2")
ROW = Observation(findings=[Finding(text="Norvik (2025): Rank 2.", cells=[CELL])])
RANK = Answer(text="2", status="answered", score=0.9, cells=[CELL])
LEAD = [evidence("It rose.", score=0.125)]
SURE, THIN = [evidence("It rose after a launch.")], [evidence("It rose.", score=0.3)]


@pytest.mark.parametrize(
    ("question", "purpose"),
    [
        ("X가 경쟁사 대비 어떤 위치인지 분석해줘", "analysis"),
        ("매출이 왜 줄었나요?", "cause"),
        ("Compare Norvik and Velmora.", "comparison"),
        ("어떤 전략이 좋을까요?", "advice"),
        ("Predict next year's share.", "forecast"),
        ("How do I reset it?", "method"),
        ("How many tablets are in a pack?", None),
        ("순위가 어떻게 되나요?", None),
        ("전년 대비 매출은?", None),
    ],
)
def test_cues(question, purpose):
    assert purpose_of(question) == purpose


@pytest.mark.parametrize(
    ("question", "found", "agent", "reason"),
    [
        ("Why did it rise?", {"evidence": SURE}, False, "plain_answer"),
        ("Why did it rise?", {"evidence": THIN}, True, "analysis"),
        ("Why is the sky blue?", {}, False, "nothing_to_work_on"),
        ("Why is it blue?", {"evidence": LEAD}, False, "nothing_to_work_on"),
        ("When did it rise?", {"evidence": THIN}, True, "thin_evidence"),
        ("When did it rise?", {"evidence": THIN, "gaps": ["it"]}, False, "nothing_to_work_on"),
        ("What is Norvik's rank?", {"table_answer": RANK}, False, "table"),
        ("Why is Norvik second?", {"table_answer": RANK}, True, "analysis"),
        ("Analyse Norvik.", {"evidence": SURE, "graph": ROW}, True, "analysis"),
        (
            "When did it rise, and who bought it?",
            {"evidence": [*SURE, evidence("No.", passage_id=2, score=0, part=1)]},
            True,
            "several_parts",
        ),
        ("Analyse Norvik.", {"graph": ROW, "policy": {"mode": "direct"}}, False, "forced"),
        ("When did it rise?", {"evidence": SURE, "policy": {"mode": "agent"}}, True, "forced"),
    ],
)
def test_the_first_retrieval_decides(question, found, agent, reason):
    turn = a_round(question, **found)
    routing = settled(turn) or route(turn, Bearings())
    assert (routing.agent, routing.reason) == (agent, reason)
