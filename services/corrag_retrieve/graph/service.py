"""The task behind the graph's HTTP routes."""

from corrag import routes
from corrag.messages.graph import Explore
from corrag.schemas.graph import ConflictsRequest, GraphResult, PathsRequest, RelationsRequest
from corrag.worker import Worker
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.conflicts import find_conflicts, reported
from corrag_retrieve.graph.paths import shortest_paths
from corrag_retrieve.graph.queries import (
    all_conflicts,
    candidates,
    conflicts_of,
    entity_named,
    facts_about,
)
from corrag_retrieve.graph.reader import Graph


def explore(message: Explore, corpus: Corpus) -> GraphResult:
    graph = Graph(corpus)
    if message.relations:
        return _relations(graph, message.relations)
    if message.paths:
        return _paths(graph, message.paths)
    assert message.conflicts
    return _conflicts(graph, message.conflicts)


def _relations(graph: Graph, request: RelationsRequest) -> GraphResult:
    key = entity_named(graph, request.entity)
    edges = facts_about(graph, key, request.relation, request.limit)
    return GraphResult(
        facts=[edge.fact for edge in edges[: request.limit]],
        conflicts=list(map(reported, find_conflicts(edges))),
        truncated=graph.truncated or len(edges) > request.limit,
        candidates=candidates(graph, key),
    )


def _paths(graph: Graph, request: PathsRequest) -> GraphResult:
    start, goal = (entity_named(graph, name) for name in (request.entity, request.target))
    paths = shortest_paths(graph, start, goal, request.max_hops, request.limit)
    return GraphResult(
        paths=[[edge.fact for edge in path] for path in paths],
        truncated=graph.truncated,
        candidates=candidates(graph, start) + candidates(graph, goal),
    )


def _conflicts(graph: Graph, request: ConflictsRequest) -> GraphResult:
    if request.entity is None:
        groups, cut = all_conflicts(graph, request.limit)
    else:
        key = entity_named(graph, request.entity)
        groups = [one for one in conflicts_of(graph, [key]) if one[0].ends[0][0] == graph.root(key)]
        cut = len(groups) > request.limit
    conflicts = list(map(reported, groups[: request.limit]))
    return GraphResult(conflicts=conflicts, truncated=cut or graph.truncated)


def wire(worker: Worker) -> None:
    def task(message: Explore) -> None:
        worker.finish(message.job_id, explore(message, Corpus(worker.database, message.scope)))

    worker.handle(routes.EXPLORE, task)
