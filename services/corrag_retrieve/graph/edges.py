"""A fact together with the value that it points to."""

from dataclasses import dataclass
from functools import cached_property

from corrag import schemas
from corrag.documents import Table
from corrag.graph.names import ValueKind, name_key, value_kind
from corrag.graph.periods import period_key, period_order
from corrag.schemas.graph import GraphFact
from corrag_retrieve.graph.senses import Sense, read_relation


@dataclass(frozen=True, eq=False)
class Edge:
    fact: GraphFact
    revision_id: int
    subject: str
    """The key of the thing, whichever of its names the fact uses. So is `object`."""
    object: str | None
    citation: schemas.Citation
    cell: schemas.Cell | None = None
    table: Table | None = None
    """The ordinary table that holds its cell. A list of triples is none."""

    @cached_property
    def kind(self) -> ValueKind:
        return "name" if self.object else value_kind(self.fact.object)

    @cached_property
    def sense(self) -> Sense:
        sense = read_relation(self.fact.relation, self.kind == "date").sense
        return sense if self.object else Sense(sense.name, False, sense.concept)

    @cached_property
    def period(self) -> frozenset[str]:
        return period_key(self.fact.period)

    @property
    def ends(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """The key and the text of what has the relation, and of its value, by its sense."""
        subject = self.subject, self.fact.subject
        value = self.object or name_key(self.fact.object), self.fact.object
        return (value, subject) if self.sense.flipped else (subject, value)


def latest_first(edges: list[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda one: period_order(one.period), reverse=True)
