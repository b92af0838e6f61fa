"""What the tool, the HTTP routes and a question's context ask of the graph."""

from collections.abc import Collection

from corrag.graph.names import name_key
from corrag_retrieve.graph.conflicts import find_conflicts
from corrag_retrieve.graph.edges import Edge
from corrag_retrieve.graph.reader import Graph, Link
from corrag_retrieve.graph.senses import read_relation, topics
from corrag_retrieve.graph.words import PARTICLE

_SUBJECTS_AT_ONCE, _LINKS_AT_ONCE, _MOST_BATCHES = 100, 5_000, 100
_MOST_CANDIDATES = 5


def entity_named(graph: Graph, name: str) -> str:
    """Its key. A Korean particle is taken off only if nothing has the name as it is written."""
    keys = [name_key(name), name_key(PARTICLE.sub("", name.strip()))]
    graph.names.load(keys)
    return graph.root(next((key for key in keys if key in graph.names.known), keys[0]))


def candidates(graph: Graph, key: str) -> list[str]:
    """The full names of the things that an ambiguous name may mean."""
    return [
        edge.fact.subject if edge.subject == one else edge.fact.object
        for one in graph.names.identities.meanings(key)[:_MOST_CANDIDATES]
        for edge in graph.edges(graph.links([one], 1)[:1])
    ]


def relations_on(graph: Graph, key: str, wanted: Collection[str]) -> dict[str, float]:
    """A thing's relations that touch these topics, each with the share of it that they cover."""
    shares = {relation: _covered(relation, wanted) for relation in graph.relations(key)}
    return {relation: share for relation, share in shares.items() if share}


def facts_about(graph: Graph, key: str, relation: str | None, limit: int) -> list[Edge]:
    """Its own facts first, and then those that lead to it."""
    if relation is None:
        return graph.edges(graph.links([key], limit))
    shares = relations_on(graph, key, topics(read_relation(relation).said))
    best = [one for one, share in shares.items() if share == max(shares.values())]
    return graph.edges(graph.links([key], limit, best))


def all_conflicts(graph: Graph, limit: int) -> tuple[list[list[Edge]], bool]:
    """And whether the search ended before the collection did."""
    found: dict[object, list[Edge]] = {}
    after = ""
    for _ in range(_MOST_BATCHES):
        if not (keys := graph.subjects(after, _SUBJECTS_AT_ONCE)):
            return list(found.values()), False
        for group in conflicts_of(graph, keys):
            first = group[0]
            found[first.ends[0][0], first.sense.name, first.period, first.kind] = group
        if len(found) > limit:
            break
        after = keys[-1]
    return list(found.values()), True


def conflicts_of(graph: Graph, keys: list[str]) -> list[list[Edge]]:
    """Where these things, or those that they name, are given different values."""
    links = [one for one in graph.links(keys, _LINKS_AT_ONCE) if _may_clash(one)]
    return find_conflicts(graph.edges(links))


def _may_clash(link: Link) -> bool:
    concepts = (read_relation(link.relation, dated).sense.concept for dated in (False, True))
    figure = link.origin == "table" and not link.object_key
    return figure or any(one and one.single for one in concepts)


def _covered(relation: str, wanted: Collection[str]) -> float:
    read = read_relation(relation)
    if read.sense.name in wanted or read.key[0] in wanted:
        return 1
    touched = [not topics([word]).isdisjoint(wanted) for word in read.said]
    return sum(touched) / len(touched) if touched else 0
