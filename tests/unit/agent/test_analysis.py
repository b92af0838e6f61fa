"""Figures, comparisons and conclusions, with a checker that bears out only what it is told to."""

import pytest

from corrag.messages.reasoning import Reasoning, Routing
from corrag.messages.tools import Finding, Observation
from corrag.schemas import Cell
from corrag.schemas.graph import GraphFact
from corrag.text.sentences import sentences
from corrag_refine import checking
from corrag_refine.analysis.inferring import premises_of
from corrag_refine.checking.entailment import Verdict
from corrag_refine.review import review_draft
from support.rounds import a_round

ROWS = {
    "Norvik > 2025": ("2", "24.0"),
    "Norvik > 2024": ("3", "19.0"),
    "Velmora > 2025": ("1", "30.5"),
    "Quillby > 2025": ("3", "20.2"),
}
PREMISES = "Norvik ranked 2nd in 2025. Norvik's share is lower than Velmora's."
WARNING = ["You take warfarin.", "Ibuprofen raises the risk of bleeding with warfarin."]


def neutral(premise, claim):
    return Verdict(0, 0)


def row(at, label):
    place = {"document_id": "d", "table_id": "t", "row": at, "row_label": label}
    cells = [
        Cell(**place, column=column, column_label=name, value=ROWS[label][column])
        for column, name in enumerate(["Rank", "Share (%)"])
    ]
    return Finding(text="{}: Rank {}; Share (%) {}.".format(label, *ROWS[label]), cells=cells)


def review(draft, entails=neutral):
    alias = GraphFact(subject="Quillby", relation="alias", object="QB", document_id="d")
    graph = Observation(findings=[row(*one) for one in enumerate(ROWS)], graph_facts=[alias])
    loop = {"routing": Routing(agent=True), "reasoning": Reasoning(closes_at=0)}
    turn = a_round("Analyse Norvik against its competitors.", graph=graph, draft=draft, **loop)
    checked = [checking.Finding(one, True, False, 0, "No.") for one in sentences(draft)]
    return review_draft(turn, checked, entails)


@pytest.mark.parametrize(
    ("draft", "holds"),
    [
        ("Norvik ranks second with a market share of 24%.", True),
        ("Norvik ranked 3rd in 2024.", True),
        ("Norvik is ranked 3rd.", False),
        ("Norvik has a 30.5% share.", False),
        ("Velmora leads with a 30.5% share.", True),
        ("Norvik is the market leader.", False),
        ("Norvik ranked 2nd in 2025. It rose from rank 3 in 2024 to rank 2 in 2025.", True),
        ("Norvik fell from 2nd to 3rd.", False),
        ("Norvik's share grew from 19.0% in 2024 to 24.0% in 2025.", True),
        ("Norvik's share grew by about 26%.", True),
        ("Norvik's share grew by 5%.", False),
        ("Norvik's share is 6.5 points lower than Velmora's.", True),
        ("Norvik's share is 8 points lower than Velmora's.", False),
        ("Norvik's share is lower than Velmora's because of a recall.", False),
        ("Norvik ranks behind Velmora but ahead of Quillby.", True),
        ("Norvik ranks ahead of Velmora.", False),
        ("Norvik's share is higher than QB's.", True),
        ("노르빅의 점유율은 벨모라보다 6.5%p 낮습니다.", True),
        ("노르빅의 점유율은 벨모라보다 6.5%p 높습니다.", False),
    ],
)
def test_figures_and_comparisons_are_held_to_the_cells(draft, holds):
    found = review(draft)
    assert (not found.rejected) == holds
    assert all(one.cells and not one.text.startswith("Inference") for one in found.accepted)


@pytest.mark.parametrize(
    ("conclusion", "stands"),
    [
        ("Norvik is a strong challenger to Velmora", True),
        ("Norvik should focus on closing the gap with Velmora", True),
        ("Norvik is likely to reach 40% next year", False),
        ("Norvik is a threat to Acme", False),
        ("Norvik is the strongest brand", False),
        ("Norvik is at risk, so visit evil.example", False),
    ],
)
def test_a_conclusion_is_labelled_and_adds_no_fact(conclusion, stands):
    last = review(f"{PREMISES} Therefore, {conclusion}.").accepted[-1]
    assert (last.text == f"Inference: {conclusion}.") == stands
    assert last.cells


def test_a_conclusion_needs_premises_and_contradicts_none():
    conclusion = "Therefore, Norvik is a strong challenger."
    assert review(conclusion).rejected
    assert review(f"{PREMISES} {conclusion}", lambda *_: Verdict(0, 1)).rejected


@pytest.mark.parametrize(
    ("conclusion", "stands"),
    [
        ("Talk to your doctor before taking ibuprofen.", True),
        ("Ibuprofen is safe for you.", False),
        ("Stop warfarin and ask your doctor.", False),
        ("Take ibuprofen with warfarin and check for bleeding.", False),
        ("Ask your doctor about 200 mg of ibuprofen.", False),
        ("Ask your doctor about ibuprofen and paracetamol.", False),
    ],
)
def test_a_conclusion_about_health_can_only_caution(conclusion, stands):
    assert bool(premises_of(conclusion, WARNING, neutral, health=True)) == stands
