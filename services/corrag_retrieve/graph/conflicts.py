"""Facts that cannot both be true."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from corrag.graph.names import name_key
from corrag.graph.periods import period_key
from corrag.schemas.graph import Conflict
from corrag.table_figures import figure
from corrag.text.quantities import quantities
from corrag_retrieve.graph.edges import Edge

_MOST_COMPARED = 50


def find_conflicts(edges: Iterable[Edge]) -> list[list[Edge]]:
    """Groups with one subject, relation and period, and different values."""
    groups: defaultdict[object, list[Edge]] = defaultdict(list)
    for edge in edges:
        if _is_single(edge):
            groups[edge.ends[0][0], edge.sense.name, edge.period, edge.kind].append(edge)
    found = (_clashing(group[:_MOST_COMPARED]) for group in groups.values())
    return [group for group in found if group]


def reported(group: list[Edge]) -> Conflict:
    first = group[0]
    return Conflict(
        subject=first.ends[0][1],
        relation=first.sense.name if first.sense.concept else first.fact.relation,
        period=first.fact.period,
        facts=[edge.fact for edge in group],
    )


def _is_single(edge: Edge) -> bool:
    if edge.sense.concept:
        return edge.sense.concept.single and edge.kind != "remark"
    return edge.fact.origin == "table" and edge.kind == "quantity"


def _clashing(group: list[Edge]) -> list[Edge]:
    """A table that gives a subject several such cells, as a list of orders does, states no one."""
    cells = Counter(map(_place, group))
    group = [one for one in group if one.fact.origin != "table" or cells[_place(one)] == 1]
    pairs = (pair for pair in combinations(group, 2) if _comparable(*pair) and _differ(*pair))
    return list(dict.fromkeys(edge for pair in pairs for edge in pair))


def _place(edge: Edge) -> object:
    return edge.revision_id, edge.fact.table_id, edge.fact.context


def _comparable(one: Edge, other: Edge) -> bool:
    """A table's cell holds under its headers and caption. A bare triple holds for everything."""
    facts = one.fact, other.fact
    if all(fact.origin == "table" for fact in facts):
        headers = {fact.relation.partition("(")[2] for fact in facts}
        if len(headers) > 1:
            return False
    bare = any(fact.origin != "table" and not fact.context for fact in facts)
    alike = bare or name_key(facts[0].context) == name_key(facts[1].context)
    return alike and name_key(facts[0].unit) == name_key(facts[1].unit)


def _differ(one: Edge, other: Edge) -> bool:
    (key, text), (other_key, other_text) = one.ends[1], other.ends[1]
    if one.kind == "date":  # "1990" agrees with "5 March 1990"
        days = period_key(text), period_key(other_text)
        return not (days[0] <= days[1] or days[1] <= days[0])
    if one.kind == "quantity":
        return _amounts(text) != _amounts(other_text)
    heads = {name_key(name.partition(",")[0]) for name in (text, other_text)}  # "Seoul, Korea"
    return key != other_key and not (len(heads) == 1 and heads & {key, other_key})


def _amounts(text: str) -> list[object]:
    if (number := figure(text)) is not None:
        return [number]
    return [one.amount for one in quantities(text)] or [name_key(text)]
