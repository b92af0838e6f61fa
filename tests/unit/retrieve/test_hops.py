import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.schemas import Fact
from corrag.text.tokens import count_tokens
from corrag_generate.quoting import choose_quotes
from corrag_retrieve.fit.wording import Wording
from corrag_retrieve.hops.chains import Step, extend, start
from corrag_retrieve.hops.confirming import Link
from corrag_retrieve.hops.cues import asks_of_answer, nesting_of
from corrag_retrieve.hops.halves import is_half
from corrag_retrieve.hops.names import names_in
from corrag_retrieve.hops.pages import Page, Quest
from corrag_retrieve.hops.placing import adopt, arrange
from corrag_retrieve.hops.rewording import hop_queries
from corrag_retrieve.hops.sides import sides_of
from corrag_retrieve.question import whole_question
from support.rounds import a_round, evidence

QUESTION = "Who manages the team that owns the billing service?"
BILLING = evidence("It is owned by the Ledger team.", title="Billing service")
LEDGER = evidence("Dana Whitlock manages the team.", passage_id=2, title="Ledger team")
FILLER = "Nothing of note is said in this sentence. "


def quest_of(question, analyzer):
    part = whole_question(question, analyzer)
    names = names_in(Wording(question, analyzer))
    weights = {term.key: 1 for term in part.terms}
    return Quest(part, nesting_of(part.text, part.terms), names, weights)


@pytest.mark.parametrize(
    ("question", "nested"),
    [
        (QUESTION, True),
        ("When was the supplier of the office chairs founded?", True),
        ("결제 서비스를 담당하는 팀의 팀장은 누구인가요?", True),
        ("Who manages the Ledger team?", False),
        ("What is the team that owns the billing service?", False),
        ("정산팀 팀장은 누구인가요?", False),
        ("사옥의 공사에 소요된 비용은 얼마인가요?", False),
        ("윤서하가 쓴 소설의 제목은?", False),
    ],
)
def test_a_description_inside_a_question_is_noticed(analyzer, question, nested):
    assert bool(quest_of(question, analyzer).nesting) == nested


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (QUESTION, "billing service"),
        ("Who leads the team that maintains the wiki?", "wiki"),
        ("In which city is the team that owns the billing service based?", "billing service"),
        ("Who does the manager of the Compass team report to?", "Compass"),
        ("배송 서비스를 담당하는 팀의 팀장은 누구인가요?", "배송 서비스"),
        ("배송 서비스 담당 팀의 팀장은 누구야?", "배송 서비스"),
    ],
)
def test_a_chain_must_start_from_the_thing_asked_about(analyzer, question, words):
    assert quest_of(question, analyzer).required == set(analyzer.keys(words))


@pytest.mark.parametrize(
    ("question", "firm"),
    [
        (QUESTION, True),
        ("Where does the manager of the Compass team work?", True),
        ("Who approves the budget of the Compass team?", False),
        ("Who approves the expenses that exceed 500 euros?", False),
        ("Who calls a customer who cancels?", False),
    ],
)
def test_a_rule_or_a_property_is_no_proof_of_a_second_hop(analyzer, question, firm):
    assert quest_of(question, analyzer).nesting.firm == firm


def test_a_line_of_a_list_borrows_no_subject_from_another(analyzer):
    text = "Payroll is run by the finance team. The wiki is new. It is run by the platform team."
    page = Page(
        evidence(text), quest_of("Who leads the team that runs the wiki?", analyzer), analyzer
    )
    assert ["wiki" in page.said_of(line, []) for line in range(3)] == [False, True, True]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*QUESTION.split(), "of", "'s", "Kim", "or", "담당하는", "팀의"])))
def test_any_wording_can_be_read(analyzer, words):
    quest = quest_of(" ".join(words), analyzer)
    assert all(name.text in query for name, query in sides_of(quest.text, quest.names).items())
    if nesting := quest.nesting:
        assert 0 <= nesting.start < nesting.end <= len(quest.text)
        assert nesting.focus <= quest.weights.keys()


def test_a_comparison_is_asked_of_each_side(analyzer):
    quest = quest_of("Which was founded first, Norvane or Tessaro?", analyzer)
    assert list(sides_of(quest.text, quest.names).values()) == [
        "Which was founded first, Norvane?",
        "Which was founded first, Tessaro?",
    ]


def test_two_things_at_once_are_no_comparison(analyzer):
    quest = quest_of("Can Corvanol and Dremipan be taken at the same time?", analyzer)
    assert not sides_of(quest.text, quest.names)


def test_only_a_pronoun_after_a_request_for_a_name_links_two_parts():
    assert asks_of_answer("Which team owns search", "who manages it?")
    assert not asks_of_answer("Who is the CEO?", "Where is the office?")
    assert not asks_of_answer("What is the dose of Corvanol", "when is it taken?")


def test_the_name_in_one_passage_leads_to_the_next(analyzer):
    quest = quest_of(QUESTION, analyzer)
    other = LEDGER.model_copy(update={"passage_id": 3, "title": "Compass team"})
    first = start(quest, Page(BILLING, quest, analyzer), lambda _: 1)
    right, wrong = (extend(first, Page(one, quest, analyzer)) for one in (LEDGER, other))
    assert right.linked
    assert not wrong.linked
    assert right.score > wrong.score
    assert hop_queries(right)[-1] == "Who manages Ledger team?"


def test_a_passage_that_holds_both_hops_is_no_half(analyzer):
    quest = quest_of(QUESTION, analyzer)
    whole = evidence("Dana Whitlock manages the team that owns the billing service.")
    assert is_half(quest, Page(BILLING, quest, analyzer), 0)
    assert not is_half(quest, Page(whole, quest, analyzer), 0)


def test_a_chain_is_quoted_in_order():
    turn = a_round(QUESTION, evidence=[BILLING])
    adopt(turn, [Link("the team", "", [BILLING]), Link("Who?", "Ledger team", [LEDGER])], 0)
    assert [turn.quoted(one) for one in choose_quotes(turn.usable)] == [BILLING.text, LEDGER.text]


def test_a_warning_for_the_person_stays_and_does_not_close_the_chain():
    warning = evidence("Corvanol must not be taken with warfarin.", passage_id=9, facts=[0])
    turn = a_round(QUESTION, evidence=[warning, BILLING])
    turn.ask.context.facts = [Fact(slot="medication", value="warfarin", quote="")]
    adopt(turn, [Link("the team", "", [BILLING]), Link(QUESTION, "", [])], 0)
    assert {turn.parts[one.part] for one in turn.usable} == {"the team", "warfarin"}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=7, max_size=7))
def test_five_documents_are_shown_within_the_budget_and_a_dispute_stays(analyzer, sizes):
    quest = quest_of(QUESTION, analyzer)
    items = [evidence(FILLER * size, passage_id=at) for at, size in enumerate(sizes)]
    usable = [one.model_copy(update={"disputed": True}) for one in items[:2]]
    turn = a_round(QUESTION, evidence=usable)
    arrange(turn, [(Step(Page(one, quest, analyzer), 0), 0.5) for one in items[2:]])
    assert turn.usable == usable
    assert [one.document_id for one in turn.evidence[:5]] == ["d0", "d2", "d3", "d4", "d5"]
    assert sum(count_tokens(one.text) for one in turn.evidence) <= 900
