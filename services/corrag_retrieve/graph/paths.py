"""The shortest chains of facts between two things."""

from corrag_retrieve.graph.edges import Edge
from corrag_retrieve.graph.reader import Graph, Link

_LINKS_PER_STEP = 500

Reached = dict[str, list[Link]]
"""Things at one distance from an end, each with the links that lead to it."""


def shortest_paths(graph: Graph, start: str, goal: str, hops: int, limit: int) -> list[list[Edge]]:
    """Searched from both ends, and from the narrower first, so that a hub is rarely opened."""
    graph.names.load([start, goal])
    sides: list[Reached] = [{graph.root(start): []}, {graph.root(goal): []}]
    seen = {*sides[0], *sides[1]}
    for left in range(hops if len(seen) == 2 else 0, 0, -1):
        if found := _joined(graph, sides[0], sides[1], limit):
            paths = [(graph.edges(path), len(path)) for path in found[:limit]]
            return [edges for edges, length in paths if len(edges) == length]
        if left == 1:
            break
        grown = [_step(graph, side, seen) for side in sides]
        at = min((0, 1), key=lambda at: len(grown[at]))
        if not grown[at]:
            break
        sides[at] = grown[at]
        seen |= grown[at].keys()
    return []


def _joined(graph: Graph, near: Reached, far: Reached, limit: int) -> list[list[Link]]:
    return [
        [*near[one], link, *reversed(far[other])]
        for link in graph.links(near, limit, others=far)
        for one, other in _both_ways(graph, link)
        if one in near and other in far
    ]


def _step(graph: Graph, side: Reached, seen: set[str]) -> Reached:
    links = [link for link in graph.links(side, _LINKS_PER_STEP) if link.object_key]
    graph.names.load(key for link in links for key in (link.subject_key, link.object_key))
    reached: Reached = {}
    for link in links:
        for one, other in _both_ways(graph, link):
            if one in side and other not in seen:
                reached.setdefault(other, [*side[one], link])
    return reached


def _both_ways(graph: Graph, link: Link) -> list[tuple[str, str]]:
    ends = graph.root(link.subject_key), graph.root(link.object_key)
    return [ends, ends[::-1]]
