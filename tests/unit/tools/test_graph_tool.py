import pytest

from support.graph_records import triples

TOOL = "query_knowledge_graph"


@pytest.fixture
def informed(work):
    work.add("facts.csv", triples("Acme,competes with,Bolt", "Bolt,owned by,Volt"), team="a")
    return work


def said(work, **arguments):
    return [one.text for one in work.call(TOOL, **arguments).findings]


def test_relations_and_paths(informed):
    assert said(informed, entity="BOLT", relation="경쟁사") == ["Bolt's competitor is Acme."]
    assert said(informed, entity="Acme", target="Volt") == [
        "Acme's competitor is Bolt. Bolt's owner is Volt."
    ]


def test_a_miss_says_what_there_is(informed):
    assert "competes with, owned by" in informed.call(TOOL, entity="Bolt", relation="CEO").note
    assert informed.call(TOOL, entity="Zed").note == "The graph has no such entity."


def test_it_is_offered_only_where_a_fact_is_visible(informed):
    informed.filter = {"team": "b"}
    assert "no such tool" in informed.call(TOOL, entity="Acme").error
