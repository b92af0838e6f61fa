"""Which questions the graph plainly answers, and what it gives for the others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graph_records import GraphRecords, triples

FACTS = triples(
    "Acme,competes with,Bolt",
    "Cirrus,competitor,ACME",
    "Acme,alias,에크미",
    "Acme,owns,Dyno",
    "Acme,owned by,Zenith Holdings",
    "Acme,headquartered in,Seoul",
    "Acme,founded,1990",
    "Acme,founded,Acme Labs",
    "Acme,founded by,Mina Park",
    "Acme,acquired,Ember",
    "Acme,sponsors,Harbour FC",
    "Acme,employees,1200",
    "Acme,former competitor,Gale",
    "Acme,does not compete with,Haze",
    "Acme,product,Pumps",
    "Flint,supplies,Acme",
    "Acme Labs,competes with,Ion",
    "Zenith Holdings,CEO,Ravi Rao",
    "Bolt,is a subsidiary of,Volt Group",
    "Nile,flows into,Mediterranean",
    "Mercury (planet),orbits,Sun",
    "Mercury (element),symbol,Hg",
    "한빛전자,경쟁사,새롬전자",
    "한빛전자,자회사,한빛디스플레이",
    "한빛전자,인수,누리소프트",
    "한빛전자,설립연도,1985년",
    "한빛전자,주력 제품,냉장고",
)
RANKS = """Brand,Year,Rank,Share (%)
Acme,2023,3,18.5
Acme,2024,2,21.0
Bolt,2023,1,30.1
Bolt,2024,1,28.4
Cirrus,2024,3,12.0"""


@pytest.fixture(scope="module")
def graph(records):
    made = GraphRecords(records, "questions")
    made.add("facts.csv", FACTS)
    made.add("ranks.csv", RANKS)
    made.add("guide.md", "# Field Guide\n\n## Setup\n\nPlug it in.\n\n## Care\n\nKeep it dry.")
    return made


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who are Acme's competitors?", "Acme's competitors are Bolt and Cirrus."),
        ("who competes with acme", "Acme's competitors are Bolt and Cirrus."),
        ("Which companies does Acme compete against?", "Acme's competitors are Bolt and Cirrus."),
        ("WHO COMPETES WITH ACME?", "Acme's competitors are Bolt and Cirrus."),
        ("Please give me a list of Bolt's rivals.", "Bolt's competitor is Acme."),
        ("Who competes with brand Bolt?", "Bolt's competitor is Acme."),
        ("List the main rivals of Bolt.", "Bolt's competitor is Acme."),
        ("Who are brand Acme's competitors?", "Acme's competitors are Bolt and Cirrus."),
        ("Acme의 경쟁사는?", "Acme의 경쟁사는 Bolt, Cirrus입니다."),
        ("에크미 경쟁 업체 알려줘", "Acme의 경쟁사는 Bolt, Cirrus입니다."),
        ("에크미의 경쟁사가 어디인가요?", "Acme의 경쟁사는 Bolt, Cirrus입니다."),
        ("새롬 전자와 경쟁하는 회사는 어디야?", "새롬전자의 경쟁사는 한빛전자입니다."),
        ("Who are the competitors of Acme Labs?", "Acme Labs's competitor is Ion."),
        ("Who owns Acme?", "Acme's owner is Zenith Holdings."),
        ("Who is Acme owned by?", "Acme's owner is Zenith Holdings."),
        ("Who is the owner of Dyno?", "Dyno's owner is Acme."),
        ("What does Acme own?", "Dyno's owner is Acme."),
        ("Who founded Acme?", "Acme's founder is Mina Park."),
        ("에크미는 누가 설립했어?", "Acme의 설립자는 Mina Park입니다."),
        ("When was Acme founded?", "Acme founded 1990."),
        ("Where is Acme based?", "Acme's headquarters is Seoul."),
        ("Acme의 본사는 어디에 있나요?", "Acme의 본사는 Seoul입니다."),
        ("Who are Acme's suppliers?", "Acme's supplier is Flint."),
        ("Who sponsors Harbour FC?", "Acme sponsors Harbour FC."),
        ("How many employees does Acme have?", "Acme's headcount is 1200."),
        ("What is Bolt's parent company?", "Bolt's parent company is Volt Group."),
        ("Whose subsidiary is Bolt?", "Bolt's parent company is Volt Group."),
        ("What does the Nile flow into?", "Nile flows into Mediterranean."),
        ("한빛디스플레이의 모회사는?", "한빛디스플레이의 모회사는 한빛전자입니다."),
        ("한빛디스플레이는 어디의 자회사야?", "한빛디스플레이의 모회사는 한빛전자입니다."),
        ("누리소프트를 인수한 회사는?", "누리소프트의 인수자는 한빛전자입니다."),
        ("한빛전자는 언제 설립되었나요?", "한빛전자의 설립연도는 1985년입니다."),
        ("한빛전자의 주력제품은 무엇입니까?", "한빛전자의 주력 제품은 냉장고입니다."),
        ("Does Acme compete with Bolt?", "Acme's competitor is Bolt."),
        ("Is Bolt Volt Group's subsidiary?", "Bolt's parent company is Volt Group."),
        ("Is Mina Park the founder of Acme?", "Acme's founder is Mina Park."),
        ("한빛전자가 누리소프트를 인수했나요?", "누리소프트의 인수자는 한빛전자입니다."),
        ("새롬전자는 한빛전자의 경쟁사인가요?", "한빛전자의 경쟁사는 새롬전자입니다."),
        ("What was Acme's rank in 2023?", "Acme's Rank (2023) is 3."),
        ("2024년 에크미의 순위는?", "Acme의 Rank (2024)은(는) 2입니다."),
        ("What sections does the Field Guide have?", "Field Guide's sections are Setup and Care."),
        (
            "How is Dyno related to Bolt?",
            "Dyno's owner is Acme. Acme's competitor is Bolt.",
        ),
    ],
)
def test_a_plain_question_is_answered(graph, question, answer):
    assert graph.answer(question) == answer


@pytest.mark.parametrize(
    "question",
    [
        "Who is Acme's CEO?",
        "Acme의 대표는?",
        "Who are Acme's customers?",
        "What are Acme's competencies?",
        "What is Acme's productivity?",
        "Does Dyno own Acme?",
        "Does Acme own Bolt?",
        "Does Acme not compete with Bolt?",
        "What does Flint supply to Acme?",
        "누리소프트가 한빛전자를 인수했나요?",
        "Who acquired Acme?",
        "Was Acme acquired?",
        "Who sponsors Acme?",
        "What does Dyno own?",
        "Where was Acme founded?",
        "When did Acme acquire Ember?",
        "Who are Acme's competitors in Europe?",
        "Who is Acme's biggest competitor?",
        "Who is not a competitor of Acme?",
        "How many competitors does Acme have?",
        "Why does Acme compete with Bolt?",
        "Who were Acme's competitors in 2010?",
        "Who are Acme Foods' competitors?",
        "Who is the CEO of Acme's owner?",
        "What are the subsidiaries of Bolt?",
        "What does the Nile flow from?",
        "What flows into the Nile?",
        "What was Acme's rank in 2021?",
        "What does Mercury orbit?",
        "한빛전자의 모회사는?",
        "한빛전자를 인수한 회사는?",
        "한빛전자는 어디의 자회사야?",
        "한빛전자와 경쟁하지 않는 회사는?",
        "한빛전자의 경쟁사의 자회사는?",
        "한빛전자의 경쟁력은?",
        "한빛의 경쟁사는?",
    ],
)
def test_another_question_is_not_answered(graph, question):
    assert graph.answer(question) == ""


def test_context_holds_only_what_bears_on_the_question(graph):
    def texts(question):
        return [one.text for one in graph.context(question).findings]

    assert texts("What is the boiling point of water?") == texts("Is Acme hiring?") == []
    assert texts("Who is the CEO of Acme's owner?")[-1] == "Zenith Holdings's CEO is Ravi Rao."
    assert texts("What does Mercury orbit?") == ["Mercury (planet) orbits Sun."]


def test_an_analysis_gets_the_competitors_and_everyones_rows(graph):
    found = graph.context("에크미가 경쟁사 대비 어떤 위치인지 분석해줘").findings
    assert found[0].text == "Acme의 경쟁사는 Bolt, Cirrus입니다."
    assert [one.text for one in found if one.cells[0].document_id == "ranks.csv"] == [
        "Acme (2024): Rank 2; Share (%) 21.0.",
        "Acme (2023): Rank 3; Share (%) 18.5.",
        "Bolt (2024): Rank 1; Share (%) 28.4.",
        "Cirrus (2024): Rank 3; Share (%) 12.0.",
    ]
    assert not any(one.answers for one in found)


def test_an_analysis_comes_with_its_table_and_the_aliases(graph):
    found = graph.context("Analyse Acme's position against its competitors.")
    assert [one.document_id for one in found.tables] == ["ranks.csv"]
    assert [one.object for one in found.graph_facts if one.relation == "alias"] == ["에크미"]


def test_a_finding_points_to_its_row_and_cell(graph):
    [finding] = graph.context("What was Bolt's share in 2024?").findings
    assert [one.quote for one in finding.citations] == ["Bolt | 2024 | 1 | 28.4"]
    [cell] = finding.cells
    assert (cell.document_id, cell.row, cell.column, cell.value) == ("ranks.csv", 3, 3, "28.4")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from("Acme Acme's 에크미는 Bolt of by who 의 owns 2024 ( ) ? 어디에".split())
        | st.text(max_size=4).filter(lambda text: "\0" not in text),
        max_size=9,
    )
)
def test_whatever_is_asked_each_finding_quotes_a_source(graph, parts):
    found = graph.context(" ".join(parts)).findings
    assert len(found) <= 8
    for citation in (one for finding in found for one in finding.citations):
        assert citation.quote.replace(" | ", ",") in FACTS + RANKS
