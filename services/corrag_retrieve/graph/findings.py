"""Says facts in sentences, in the language of the question."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from corrag import schemas
from corrag.messages.tools import Finding, Observation
from corrag.table_views import public_table
from corrag.text.language import Language
from corrag_retrieve.graph.conflicts import find_conflicts
from corrag_retrieve.graph.edges import Edge
from corrag_retrieve.graph.reader import Graph
from corrag_retrieve.graph.senses import is_verbal, label_of
from corrag_retrieve.tables.declining import ROWS_ATTACHED

CUT = "The graph holds more facts than these."

Said = tuple[Finding, list[Edge]]
"""A finding, and the facts that it states."""


def say(edges: Sequence[Edge], about: str, language: Language) -> list[Said]:
    """One finding for each relation of the thing with that key, in the order of the facts."""
    disputes = {edge: at for at, group in enumerate(find_conflicts(edges)) for edge in group}
    groups: defaultdict[object, list[Edge]] = defaultdict(list)
    for edge in edges:
        groups[disputes.get(edge, _group_of(edge, about))].append(edge)
    return [
        _said(
            (_dispute if group[0] in disputes else _sentence)(group, about, language),
            group,
            disputed=group[0] in disputes,
        )
        for group in groups.values()
    ]


def say_path(path: Sequence[Edge], language: Language, answers: bool = False) -> Said:
    sentences = (_sentence([edge], edge.subject, language) for edge in path)
    return _said(" ".join(dict.fromkeys(sentences)), path, answers=answers)


def say_row(edges: Sequence[Edge]) -> Said:
    """What one table says of a thing for one period, in one sentence."""
    fact = edges[0].fact
    values = "; ".join(f"{one.fact.relation} {one.fact.object}" for one in edges)
    context = max((one.fact.context for one in edges), key=len)
    return _said(f"{fact.subject}{_aside(fact.period, context, fact.unit)}: {values}.", edges)


def observed(graph: Graph, said: Sequence[Said], limit: int, cut: bool) -> Observation:
    """With the aliases of the things that it names, by which a draft may call them."""
    edges = list(dict.fromkeys(edge for _, group in said[:limit] for edge in group))
    edges += graph.aliases({key for one in edges for key in (one.subject, one.object) if key})
    return Observation(
        findings=[finding for finding, _ in said[:limit]],
        tables=_tables(edges),
        graph_facts=list({edge.fact.model_dump_json(): edge.fact for edge in edges}.values()),
        revision_ids={edge.revision_id for edge in edges},
        note=CUT if cut or len(said) > limit else "",
    )


def _tables(edges: Sequence[Edge]) -> list[schemas.Table]:
    """Of each, the rows around its first cell."""
    found: dict[tuple[str, str], schemas.Table] = {}
    for edge in edges:
        if edge.table and (key := (edge.fact.document_id, edge.table.id)) not in found:
            offset = (edge.fact.row or 0) // ROWS_ATTACHED * ROWS_ATTACHED
            found[key] = public_table(key[0], edge.table, offset, ROWS_ATTACHED)
    return list(found.values())


def _said(text: str, edges: Sequence[Edge], answers: bool = False, disputed: bool = False) -> Said:
    citations = {(one.revision_id, one.citation.quote): one.citation for one in edges}
    finding = Finding(
        text=text,
        cells=[edge.cell for edge in edges if edge.cell],
        citations=list(citations.values()),
        answers=answers,
        disputed=disputed,
    )
    return finding, list(edges)


def _group_of(edge: Edge, about: str) -> object:
    fact = edge.fact
    if fact.origin == "prose":
        return fact.quote
    label, (key, _), _ = _parts(edge, about, "en")
    return label or fact.relation, key == about, edge.period, fact.context, fact.unit, edge.kind


def _parts(
    edge: Edge, about: str, language: Language
) -> tuple[str, tuple[str, str], tuple[str, str]]:
    """The relation's own name, if it has one and is no table's header, and its two ends."""
    concept = None if edge.fact.origin == "table" else label_of(edge.sense)
    if concept is None:
        return "", (edge.subject, edge.fact.subject), (edge.object or "", edge.fact.object)
    one, other = edge.ends
    if concept.symmetric and other[0] == about:
        one, other = other, one
    return getattr(concept, language), one, other


def _sentence(edges: Sequence[Edge], about: str, language: Language) -> str:
    """A model's triple may have lost a condition, so its sentence is given instead."""
    fact = edges[0].fact
    if fact.origin == "prose":
        return fact.quote
    parts = [_parts(edge, about, language) for edge in edges]
    subjects = _distinct(one for _, one, _ in parts)
    values = _distinct(other for _, _, other in parts)
    subject, value = _listed(subjects, language), _listed(values, language)
    label, aside = parts[0][0], _aside(fact.period, fact.context, fact.unit)
    if not label and fact.origin != "table" and is_verbal(fact.relation):
        return f"{subject} {fact.relation} {value}{aside}."
    if language == "ko":
        noun = label or fact.relation
        return f"{subject}의 {noun}{aside}{_topic_particle(noun)} {value}입니다."
    several = len(values) > 1
    noun = (_plural(label) if several else label) if label else fact.relation
    owner = f"The {noun} of {subject}" if len(subjects) > 1 else f"{subject}'s {noun}"
    return f"{owner}{aside} {'are' if several else 'is'} {value}."


def _dispute(edges: Sequence[Edge], _: str, language: Language) -> str:
    first = edges[0]
    concept = label_of(first.sense)
    noun = getattr(concept, language) if concept else first.fact.relation
    subject, aside = first.ends[0][1], _aside(first.fact.period, first.fact.unit)
    values = ", ".join(dict.fromkeys(f"{one.ends[1][1]} ({one.fact.document_id})" for one in edges))
    if language == "ko":
        return f"{subject}의 {noun}{aside}{_topic_particle(noun)} 자료마다 다릅니다: {values}."
    return f"The sources differ on {subject}'s {noun}{aside}: {values}."


def _distinct(ends: Iterable[tuple[str, str]]) -> list[str]:
    texts: dict[str, str] = {}
    for key, text in ends:
        texts.setdefault(key or text, text)
    return list(texts.values())


def _listed(texts: list[str], language: Language) -> str:
    mark = "; " if any(", " in text for text in texts) else ", "
    if language == "ko" or len(texts) == 1:
        return mark.join(texts)
    return f"{mark.join(texts[:-1])} and {texts[-1]}"


def _aside(*details: str) -> str:
    return f" ({', '.join(filter(None, details))})" if any(details) else ""


def _plural(noun: str) -> str:
    if noun.endswith("s"):
        return "aliases" if noun == "alias" else noun
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


def _topic_particle(word: str) -> str:
    if not "가" <= word[-1] <= "힣":
        return "은(는)"
    return "은" if (ord(word[-1]) - ord("가")) % 28 else "는"
