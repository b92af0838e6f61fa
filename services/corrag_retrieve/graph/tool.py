"""The tool `query_knowledge_graph`."""

from pydantic import Field

from corrag.messages.tools import Observation
from corrag.schemas.base import Request
from corrag.schemas.graph import Name
from corrag.text.language import language_of
from corrag_retrieve.graph.findings import observed, say, say_path
from corrag_retrieve.graph.paths import shortest_paths
from corrag_retrieve.graph.queries import candidates, entity_named, facts_about
from corrag_retrieve.graph.reader import Graph, has_graph
from corrag_retrieve.tools.base import Bench, Tool

_MOST_FACTS, _MOST_FINDINGS, _MOST_PATHS, _MOST_HOPS = 40, 15, 5, 4


class GraphQuery(Request):
    entity: Name = Field(description="The name of one thing.")
    relation: str | None = Field(
        None, max_length=200, description="Only this relation, such as competitor."
    )
    target: str | None = Field(
        None, max_length=200, description="Another thing: gives the paths between the two."
    )


class GraphTool(Tool[GraphQuery]):
    name = "query_knowledge_graph"
    description = "Look up an entity's relations, or the paths that connect two entities."
    arguments = GraphQuery

    def offered(self, bench: Bench) -> bool:
        return has_graph(bench.corpus)

    def run(self, arguments: GraphQuery, bench: Bench) -> Observation:
        graph, language = Graph(bench.corpus), language_of(bench.question)
        key = entity_named(graph, arguments.entity)
        if arguments.target:
            goal = entity_named(graph, arguments.target)
            paths = shortest_paths(graph, key, goal, _MOST_HOPS, _MOST_PATHS)
            said = [say_path(path, language) for path in paths]
        else:
            edges = facts_about(graph, key, arguments.relation or None, _MOST_FACTS)
            said = say([one for one in edges if one.kind != "remark"], graph.root(key), language)
        found = observed(graph, said, _MOST_FINDINGS, graph.truncated)
        if meanings := candidates(graph, key):
            found.note = f"The name may mean: {'; '.join(meanings)}."
        elif not said:
            relations = ", ".join(sorted(graph.relations(key))[:_MOST_FINDINGS])
            found.note = (
                f"Nothing matched. The entity's relations are: {relations}."
                if relations
                else "The graph has no such entity."
            )
        return found
