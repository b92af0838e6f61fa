"""What becomes a fact, which names are one, and what counts as a conflict."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.graph.names import name_key
from support.graph_records import triples

ROWS = [("Acme", "competes with", "Bolt"), ("Acme", "owns", "Dyno")]


@pytest.mark.parametrize(
    "header",
    [
        "subject,relation,object",
        "Subject,Predicate,Object",
        "head,relation,tail",
        "source,relationship,target",
        "entity_1,relation_type,entity_2",
        "s,p,o",
        "주어,관계,목적어",
        "개체 1,관계명,개체 2",
    ],
)
def test_triples_are_known_by_their_headers(empty, header):
    empty.add("a.csv", triples(*map(",".join, ROWS), header=header))
    record = dict(zip(header.split(","), ("Acme", "owns", "Ember"), strict=True))
    empty.add("b.jsonl", json.dumps(record))
    assert empty.values("Acme") == {"Bolt", "Dyno", "Ember"}


def test_a_title_and_a_footer_leave_triples_as_they_are(empty):
    rows = triples(*map(",".join, ROWS)).replace(",", ";")
    empty.add("a.csv", f"Brand facts\n\n{rows}\n\nSource: the sales team")
    assert empty.answer("Who are Acme's competitors?") == "Acme's competitor is Bolt."


@pytest.mark.parametrize(
    "name", ["ACME  labs", "acme-labs", "Acme Labs는", "에크미랩", "에크미 랩의"]
)
def test_a_name_is_found_in_any_spelling(empty, name):
    facts = "Acme Labs Inc.,owns,Dyno", "Acme Labs,별칭,에크미랩", "Acme,owns,Ember"
    empty.add("a.csv", triples(*facts))
    assert empty.values(name, relation="owner") == {"Dyno"}


@pytest.mark.parametrize(
    ("one", "other"), [("C", "C++"), ("Type A", "Type A-"), ("v1.5", "v15"), ("가", "각")]
)
def test_different_names_have_different_keys(one, other):
    assert name_key(one) != name_key(other)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("abcé한빛", min_size=1, max_size=5), min_size=1, max_size=4))
def test_case_and_spacing_make_no_other_name(parts):
    assert name_key(" ".join(parts).upper()) == name_key("".join(parts))


def test_an_alias_of_two_things_joins_neither(empty):
    facts = "Acme,alias,AC", "Air Cargo,alias,AC", "Acme,owns,Dyno", "Air Cargo,owns,Jet"
    empty.add("a.csv", triples(*facts))
    assert empty.values("Acme", relation="owns") == {"Dyno"}
    assert empty.explore("relations", entity="AC").candidates == ["Acme", "Air Cargo"]
    assert empty.answer("What does AC own?") == ""


def test_sources_that_disagree_are_both_given(empty):
    empty.add("a.csv", triples("Acme,CEO,Mina Park", "Acme,founded,1990", "Acme,rival,Bolt"))
    empty.add("b.csv", triples("Acme,대표,Ravi Rao", "Acme,founded,1990-03-05", "Acme,rival,Gale"))
    [conflict] = empty.explore("conflicts").conflicts
    assert [one.document_id for one in conflict.facts] == ["a.csv", "b.csv"]
    assert empty.answer("Who is Acme's CEO?") == (
        "The sources differ on Acme's CEO: Mina Park (a.csv), Ravi Rao (b.csv)."
    )


def test_cells_conflict_only_for_the_same_period(empty):
    empty.add("a.csv", 'Brand,Year,Sales\nAcme,2023,900\nAcme,2024,"1,000"\nBolt,2024,5')
    empty.add("b.csv", "Brand,Year,Sales\nAcme,2024,1000\nBolt,2023,4\nBolt,2024,6")
    [conflict] = empty.explore("conflicts").conflicts
    assert (conflict.subject, conflict.period) == ("Bolt", "2024")
    assert [one.object for one in conflict.facts] == ["5", "6"]


@pytest.mark.parametrize(
    "question",
    [
        "What is Acme's profit?",
        "What were Acme's sales in 2022?",
        "What were Acme's online sales?",
        "What is Acme's sales target?",
        "What were Acme Labs' sales?",
        "What were Acme's sales per store?",
        "What is Acme's revenue growth?",
        "What is Acme's US revenue?",
        "What is the revenue of Acme A?",
        "What is Acme's revenue by brand?",
        "What are Acme's show sales?",
        "Acme의 영업이익은?",
    ],
)
def test_what_a_table_lacks_is_not_answered_from_its_facts(empty, question):
    empty.add("a.csv", "Brand,Year,Sales,Stores\nAcme,2023,900,3\nAcme,2024,950,4\nBolt,2022,5,1")
    assert empty.answer(question) == ""


def test_the_manuals_questions_get_the_answers_that_it_shows(empty):
    manual = (Path(__file__).parents[3] / "docs/graph.md").read_text()
    empty.add("facts.csv", re.search(r"```csv\n(.*?)```", manual, re.S)[1])
    shown = dict(re.findall(r"^\| ([^|`]+\?) \| (.+) \|$", manual, re.M))
    assert len(shown) == 4
    assert {question: empty.answer(question) for question in shown} == shown
