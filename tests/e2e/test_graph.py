"""The knowledge graph, through the running services."""

import pytest

from support.graph_records import triples
from support.stack import until

FACTS = triples(
    "Acme,competes with,Bolt",
    "Cirrus,competitor,Acme",
    "Acme,alias,에크미",
    "Bolt,owned by,Volt Group",
    "Acme,CEO,Mina Park",
)
FILES = {
    "facts.csv": FACTS,
    "news.csv": triples("Acme,CEO,Ravi Rao", "Gale,CEO,Jo Kim"),
    "ranks.csv": "Brand,Year,Rank\nAcme,2023,5\nAcme,2024,2\nBolt,2024,1\nCirrus,2024,3",
}


@pytest.fixture(scope="module")
def brands(stack):
    return stack.collection(*({"id": name, "text": text} for name, text in FILES.items()))


def explore(stack, kind, collection, **fields):
    response = stack.http.post(f"/v1/graph/{kind}", json={"collection": collection, **fields})
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize("question", ["Who are Acme's competitors?", "에크미의 경쟁사는?"])
def test_a_relation_is_answered_with_no_model(stack, brands, question):
    answer = stack.ask(brands, question)
    assert answer["status"] == "answered", answer["text"]
    assert all(name in answer["text"] for name in ("Bolt", "Cirrus"))
    assert answer["citations"][0]["quote"] == "Acme | competes with | Bolt"


@pytest.mark.parametrize("question", ["Who are Acme's suppliers?", "What was Acme's rank in 2019?"])
def test_what_no_fact_states_is_refused(stack, brands, question):
    assert stack.ask(brands, question)["status"] == "no_answer"


def test_a_figure_of_several_years_comes_with_each_year_and_the_latest_first(stack, brands):
    cells = stack.ask(brands, "What is Acme's rank?")["cells"]
    assert [(one["row_label"], one["value"]) for one in cells] == [
        ("Acme > Year 2024", "2"),
        ("Acme > Year 2023", "5"),
    ]


def test_a_dispute_gives_both_sides(stack, brands):
    answer = stack.ask(brands, "Who is Acme's CEO?")
    assert "Mina Park (facts.csv), Ravi Rao (news.csv)" in answer["text"]


def test_relations_paths_and_conflicts(stack, brands):
    [_, rank] = explore(stack, "relations", brands, entity="에크미", relation="순위")["facts"]
    place = [rank[name] for name in ("object", "period", "document_id", "row", "column")]
    assert place == ["2", "2024", "ranks.csv", 1, 2]
    [path] = explore(stack, "paths", brands, entity="cirrus", target="Volt Group")["paths"]
    assert [one["relation"] for one in path] == ["competitor", "competes with", "owned by"]
    [conflict] = explore(stack, "conflicts", brands)["conflicts"]
    assert {one["object"] for one in conflict["facts"]} == {"Mina Park", "Ravi Rao"}
    assert not explore(stack, "conflicts", brands, filter={"document_id": "news.csv"})["conflicts"]


def test_bad_requests_are_refused(stack, brands):
    def status(**body):
        return stack.http.post("/v1/graph/relations", json=body).status_code

    assert status(collection="absent", entity="Acme") == 404
    assert status(collection=brands, entity=" ") == 422


def test_facts_go_with_their_document(stack):
    name = stack.collection({"id": "facts.csv", "text": FACTS})
    assert explore(stack, "relations", name, entity="Acme")["facts"]
    stack.delete(name, "facts.csv")
    assert not explore(stack, "relations", name, entity="Acme")["facts"]


def test_a_collection_keeps_the_settings_that_a_change_leaves_out(stack):
    path = f"/v1/collections/{stack.collection()}"
    for body in ({"pack": "medical"}, {"graph_budget": 7}, {}):
        found = stack.http.put(path, json=body).json()
    assert (found["pack"], found["graph_budget"]) == ("medical", 7)


def test_prose_is_read_once_a_budget_is_set(model_stack, model):
    model.script("Acme | acquired | Bolt\nAcme | acquired | Zed")
    name = model_stack.collection({"id": "deal.md", "text": "Acme acquired Bolt in 2020."})
    assert not model.requests
    model_stack.http.put(f"/v1/collections/{name}", json={"graph_budget": 1}).raise_for_status()
    [fact] = until(lambda: explore(model_stack, "relations", name, entity="Acme")["facts"])
    assert (fact["object"], fact["origin"]) == ("Bolt", "prose")
    assert fact["quote"] == "Acme acquired Bolt in 2020."
