"""Facts that bear on a question without answering it."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

from corrag.graph.periods import period_key, period_order
from corrag.text.language import Language
from corrag_retrieve.graph.asking import Asked
from corrag_retrieve.graph.conflicts import find_conflicts
from corrag_retrieve.graph.edges import Edge, latest_first
from corrag_retrieve.graph.findings import Said, say, say_row
from corrag_retrieve.graph.queries import relations_on
from corrag_retrieve.graph.reader import Graph, Link
from corrag_retrieve.graph.senses import read_relation, topics

_MOST_FACTS, _MOST_IN_PASSING, _MOST_CELLS = 50, 12, 500
_MOST_NEIGHBOURS, _MOST_COMPARED, _OWN_ROWS = 3, 5, 2
_LEAST_COVERED = 0.5


def bearing(graph: Graph, key: str, asked: Asked, language: Language) -> list[Said]:
    """The facts on the question's topics, and those one step on for the topics that are left."""
    if not asked.topics:
        links = [one for one in graph.links([key], _MOST_IN_PASSING) if one.origin != "section"]
        return say(graph.edges(links), graph.root(key), language)
    edges = _on_topic(graph, key, asked)
    said = say(edges, graph.root(key), language)
    met = {one for edge in edges for one in topics(read_relation(edge.fact.relation).said)}
    rest = replace(asked, topics=asked.topics - met)
    for one in _neighbours(edges, graph.root(key))[:_MOST_NEIGHBOURS] if rest.topics else ():
        own = [edge for edge in _on_topic(graph, one, rest) if edge.ends[0][0] == one]
        said += say(own, one, language)
    return said


def _on_topic(graph: Graph, key: str, asked: Asked) -> list[Edge]:
    shares = relations_on(graph, key, asked.topics)
    relations = [one for one, share in shares.items() if share >= _LEAST_COVERED]
    edges = graph.edges(graph.links([key], _MOST_FACTS, relations)) if relations else []
    timely = (one for one in edges if not one.period or asked.period <= one.period)
    ranked = sorted(
        latest_first([one for one in timely if one.kind != "remark"]),
        key=lambda one: (-shares[one.fact.relation], one.subject != graph.root(key)),
    )
    return ranked[:_MOST_IN_PASSING]


def survey(graph: Graph, key: str, asked: Asked, language: Language) -> list[Said]:
    """For an analysis: the facts on its topics, a thing's rows, and those of what they name."""
    edges, key = _on_topic(graph, key, asked), graph.root(key)
    stated = [one for one in edges if one.fact.origin != "table"]
    own = _rows(graph, key, asked, _OWN_ROWS)
    disputed = [one for group in find_conflicts(chain(*own, stated)) for one in group]
    others = (_rows(graph, one, asked, 1) for one in _neighbours(edges, key)[:_MOST_COMPARED])
    rows = [*own, *(row for found in others for row in found)]
    return say(list(dict.fromkeys(disputed + stated)), key, language)[:_OWN_ROWS] + list(
        map(say_row, rows)
    )


def _rows(graph: Graph, key: str, asked: Asked, limit: int) -> list[list[Edge]]:
    """The latest, or those of the period that is asked about."""
    rows: defaultdict[tuple[object, ...], list[Link]] = defaultdict(list)
    for link in graph.links([key], _MOST_CELLS):
        if link.origin == "table" and graph.root(link.subject_key) == key:
            rows[link.revision_id, link.table_id, link.row_at, link.period].append(link)
    timely = (one for one in rows.values() if asked.period <= period_key(one[0].period))
    latest = sorted(timely, key=lambda one: period_order(period_key(one[0].period)), reverse=True)
    found = (graph.edges(one[:_MOST_IN_PASSING]) for one in latest[:limit])
    return list(filter(None, ([one for one in row if one.kind != "remark"] for row in found)))


def _neighbours(edges: list[Edge], key: str) -> list[str]:
    ends = (one for edge in edges for one in (edge.subject, edge.object))
    return [one for one in dict.fromkeys(ends) if one and one != key]
