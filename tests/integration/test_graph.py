"""Facts come and go with their documents, on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from corrag.settings import Settings
from corrag.store.schema.graph import graph_facts, graph_names, graph_readings
from corrag_generate.extraction import borne_out
from corrag_generate.readings import Readings
from corrag_generate.triples import ProseReader
from support.chat_server import Status
from support.graph_records import GraphRecords, triples

STORY = "# Deals\n\n" + "\n\n".join(f"## Deal {at}\n\nAcme acquired Firm{at}." for at in range(6))
REPLY = "\n".join(f"Acme | acquired | Firm{at}" for at in range(9))


@pytest.fixture
def graph(database):
    return GraphRecords(database)


def fund(graph, calls):
    graph.collections.put("t", "c", graph_budget=calls)


def reader(graph, server):
    settings = Settings(llm_model="scripted", llm_base_url=server.url)
    return ProseReader(settings, graph.database, threading.Event())


def test_facts_go_with_their_document_and_hold_no_quantity(graph):
    graph.add("a.csv", "Brand,Sales,City\nAcme,98765,Seoul\nBolt,43210,Busan")
    assert graph.values("acme") == {"98765", "Seoul"}
    assert "98765" not in str(graph.rows(graph_facts, graph_names))
    graph.add("a.csv", "Brand,Sales,City\nAcme,7,Seoul\nBolt,8,Busan")
    assert graph.values("acme") == {"7", "Seoul"}
    graph.remove("a.csv")
    assert graph.values("acme") == set()
    graph.purge()
    assert graph.rows(graph_facts, graph_names) == []


def test_a_hidden_document_gives_no_fact_path_alias_or_conflict(graph):
    graph.add("open.csv", triples("Acme,owns,Bolt", "Cirrus,owns,Dyno", "Acme,CEO,Mina"), team="a")
    closed = triples("Bolt,supplies,Cirrus", "Acme,alias,Falcon", "Acme,CEO,Ravi")
    graph.add("closed.csv", closed, access_groups=["board"], team="b")

    def seen(**scope):
        return [
            "Bolt" in graph.values("Falcon", scope),
            bool(graph.explore("paths", scope, entity="Acme", target="Dyno").paths),
            bool(graph.explore("conflicts", scope).conflicts),
            "Ravi" in graph.answer("Who is Acme's CEO?", **scope),
        ]

    assert seen(groups=["board"]) == [True] * 4
    assert seen(groups=["staff"]) == seen(filter={"team": "a"}) == [False] * 4


def test_a_triple_shares_the_fate_of_the_document_that_it_names(graph):
    graph.add("memo.md", "Acme owns Bolt.", access_groups=["board"])
    facts = "Acme,owns,Bolt,memo.md", "Acme,owns,Dyno,a trade fair"
    graph.add("a.csv", triples(*facts, header="subject,relation,object,doc"))
    assert graph.values("Acme") == {"Bolt", "Dyno"}
    assert graph.values("Acme", {"groups": []}) == {"Dyno"}
    graph.remove("memo.md")
    assert graph.values("Acme") == {"Dyno"}
    graph.purge()
    assert graph.values("Acme") == {"Dyno"}


def test_replicas_together_keep_to_the_budget_and_resume_when_it_grows(graph, server):
    server.script(REPLY)
    graph.add("a.md", STORY)
    graph.add("b.md", STORY.replace("Firm", "Shop"))
    assert not reader(graph, server).step()
    fund(graph, 5)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(ProseReader.run, [reader(graph, server) for _ in range(3)]))
    assert len(server.requests) == graph.collections.describe("t")[0].graph_spent == 5
    fund(graph, 100)
    reader(graph, server).run()
    assert len(server.requests) == len(set(server.prompts())) == 12
    facts = graph.explore("relations", entity="Acme").facts
    assert [one.quote for one in facts] == [f"Acme acquired Firm{at}." for at in range(6)]


def test_a_failed_call_is_paid_for_and_not_repeated_at_once(graph, server):
    server.script(Status(503))
    graph.add("a.md", STORY)
    fund(graph, 3)
    failing = reader(graph, server)
    assert [failing.step(), failing.step()] == [True, False]
    assert len(server.requests) == graph.collections.describe("t")[0].graph_spent == 1


def test_a_reading_that_outlived_its_lease_or_its_document_stores_nothing(graph):
    graph.add("a.md", STORY)
    fund(graph, 9)
    readings = Readings(graph.database)
    late, second = readings.claim(-1), readings.claim(60)
    facts = borne_out(REPLY, late.text, late.passage_at)
    assert (second.passage_at, len(facts)) == (late.passage_at, 1)
    readings.finish(late, facts)
    assert graph.values("Acme") == set()
    graph.remove("a.md")
    graph.purge()
    readings.finish(second, facts)
    assert graph.rows(graph_facts, graph_names, graph_readings) == []
