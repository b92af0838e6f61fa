"""The graph's facts about what a question names."""

import re

from corrag.messages.tools import Observation
from corrag.text.language import Language, language_of
from corrag.text.purpose import purpose_of
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.asking import (
    Asked,
    Mention,
    longest,
    possible_mentions,
    question_tokens,
    read_question,
    read_yes_or_no,
)
from corrag_retrieve.graph.bearing import bearing, survey
from corrag_retrieve.graph.edges import Edge, latest_first
from corrag_retrieve.graph.findings import Said, observed, say, say_path
from corrag_retrieve.graph.paths import shortest_paths
from corrag_retrieve.graph.reader import Graph
from corrag_retrieve.graph.senses import read_relation
from corrag_retrieve.graph.words import content, words
from corrag_retrieve.search import Searcher

_MOST_FINDINGS, _MOST_MENTIONS, _MOST_NEIGHBOURS = 8, 4, 3
_MOST_FACTS = 100
_CONNECTION = re.compile(
    r"(?:how|and|between|related|relation(?:ship)?|connect(?:ed|ion)|link(?:ed)?"
    r"|어떻게|사이|관계|관련|연결|연관)+"
)


def graph_context(question: str, searcher: Searcher | None, corpus: Corpus) -> Observation:
    """One query, where the question names nothing that the graph knows."""
    graph, texts = Graph(corpus), question_tokens(question)
    possible = list(possible_mentions(texts))
    graph.names.load(one.key for one in possible)
    mentions = sorted(longest(possible, graph.names.known), key=lambda one: one.everyday)
    language, related = language_of(question), []
    for mention in mentions[:_MOST_MENTIONS]:
        asked, key = read_question(texts, mention), graph.root(mention.key)
        meanings = graph.names.identities.meanings(mention.key)
        if not meanings and (answer := _answer(graph, key, asked, language)):
            return answer
        if not mention.everyday:
            related += [(one, asked) for one in (key, *meanings[:_MOST_NEIGHBOURS])]
    named = [one for one in mentions if not one.everyday]
    if len(named) == 2 and (answer := _confirmation(graph, texts, named, language)):
        return answer
    said = _connections(graph, texts, named, language)
    if not any(finding.answers for finding, _ in said):
        gather = survey if purpose_of(question) else bearing
        said += [one for key, asked in related for one in gather(graph, key, asked, language)]
    distinct = {finding.text: (finding, edges) for finding, edges in said}
    found = observed(graph, list(distinct.values()), _MOST_FINDINGS, cut=False)
    return found if purpose_of(question) else found.model_copy(update={"tables": []})


def _confirmation(
    graph: Graph, texts: list[str], named: list[Mention], language: Language
) -> Observation | None:
    """The fact that a question of yes or no states. That the graph lacks it is no denial."""
    one, other = sorted(named, key=lambda mention: mention.particle not in ("'s", "'", "의"))
    asked = read_yes_or_no(texts, one, other)
    return _answer(graph, graph.root(one.key), asked, language, [other.key]) if asked else None


def _answer(
    graph: Graph, key: str, asked: Asked, language: Language, others: list[str] | None = None
) -> Observation | None:
    """The facts that are just what is asked, if there are any."""
    names = {sense.name for sense in asked.senses}
    relations = [
        one
        for one in (graph.relations(key) if names else ())
        if any(read_relation(one, dated).sense.name in names for dated in (False, True))
    ]
    links = graph.links([key], _MOST_FACTS, relations, others) if relations else []
    cut = graph.truncated
    edges = [one for one in graph.edges(links) if _answers(one, graph.root(key), asked)]
    said = say(latest_first(edges), graph.root(key), language)
    stated = [one for one in edges if one.fact.origin != "prose"]
    tables = {(one.revision_id, one.fact.table_id) for one in stated if one.fact.origin == "table"}
    noted = any(one.table and one.table.notes for one in stated)
    disputed = any(finding.disputed for finding, _ in said)
    # Choosing among tables, and heeding their notes, is the table engine's work.
    if not stated or noted or (len(tables) > 1 and not disputed):
        return None
    for finding, group in said:
        finding.answers = any(one.fact.origin != "prose" for one in group)
    return observed(graph, sorted(said, key=lambda one: not one[0].answers), _MOST_FINDINGS, cut)


def _answers(edge: Edge, key: str, asked: Asked) -> bool:
    if asked.period and edge.period != asked.period:
        return False
    holder = edge.ends[0][0]
    if (edge.kind if edge.subject == key else "name") not in asked.kinds:
        return False
    return any(
        sense.name == edge.sense.name
        and (sense.symmetric or not edge.object or sense.flipped != (holder == key))
        for sense in asked.senses
    )


def _connections(
    graph: Graph, texts: list[str], named: list[Mention], language: Language
) -> list[Said]:
    """What joins two things that are named: a fact or, if that is the question, a path."""
    if len(named) < 2:
        return []
    one, other = named[:2]
    rest = [*texts[: one.start], *texts[one.end : other.start], *texts[other.end :]]
    left = "".join(word.text for word in content(words(rest)))
    asked = bool(_CONNECTION.fullmatch(left)) and left not in ("and", "how", "howand")
    paths = shortest_paths(graph, one.key, other.key, 3 if asked else 1, _MOST_NEIGHBOURS)
    return [say_path(path, language, answers=asked) for path in paths]
