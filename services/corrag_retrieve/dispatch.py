"""Ends a round's retrieval: adds what the graph knows, and routes the question."""

import re

from corrag.messages import Round
from corrag.messages.tools import Observation
from corrag.text.purpose import purpose_of, without_cues
from corrag.text.tokens import count_tokens
from corrag.text.vocabulary import is_frame, rarity
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.context import graph_context
from corrag_retrieve.question import read_question
from corrag_retrieve.routing import Bearings, route, sets_table_aside, settled
from corrag_retrieve.screening import prose_of, trimmed
from corrag_retrieve.search import Searcher

_MOST_TERMS = 60
_METRIC = re.compile(r"market|concentrat|hhi|cagr|growth|trend|시장|집중|성장|추[세이]", re.I)
"""What tools work out from a table, which need not name it."""


def dispatch(turn: Round, searcher: Searcher, corpus: Corpus) -> None:
    question, table = turn.ask.question, turn.table_answer
    unsettled = not table or table.status == "no_answer"
    if unsettled or purpose_of(question) or turn.ask.policy.mode == "agent":
        turn.graph = graph_context(question, searcher, corpus)
    if unsettled and len(turn.parts) > 1:
        _ask_graph_by_part(turn, searcher, corpus)
    if unsettled and (turn.graph_parts or any(one.answers for one in turn.graph.findings)):
        turn.table_answer = None
    if not turn.history:
        turn.routing = settled(turn) or route(turn, _bearings(question, searcher, corpus))
    if table and sets_table_aside(turn):
        turn.table_answer, turn.evidence = None, prose_of(turn)
    budget = turn.ask.policy.evidence_tokens
    taken = sum(count_tokens(one.text) for one in turn.sources)
    turn.graph = trimmed(turn.graph, budget * 2 // 3 if turn.routing.agent else budget - taken)


def _ask_graph_by_part(turn: Round, searcher: Searcher, corpus: Corpus) -> None:
    """For the parts that no passage answers."""
    parts, graph = read_question(turn.ask.question, searcher.analyzer), turn.graph
    answered = {one.part for one in turn.usable}
    for at, part in enumerate(parts if parts[1:] and not turn.hops else ()):
        seen = Observation() if at in answered else graph_context(part.text, searcher, corpus)
        if found := [one for one in seen.findings if one.answers and not seen.note]:
            turn.graph_parts |= {one.text: at for one in found}
            graph.findings[:0] = [one.model_copy(update={"answers": False}) for one in found]
            graph.graph_facts += seen.graph_facts
            graph.tables += seen.tables
            graph.revision_ids |= seen.revision_ids


def _bearings(question: str, searcher: Searcher, corpus: Corpus) -> Bearings:
    terms = searcher.analyzer.words(without_cues(question))[-_MOST_TERMS:]
    weights = {
        one.key: rarity(one.text)
        for one in terms
        if one.kind not in ("verb", "number") and not is_frame(one.text)
    }
    counts = corpus.counts(weights)
    has_tables = corpus.has_tables()
    reckoned = {one.key for one in terms if has_tables and _METRIC.match(one.text)}
    known = sum(weight for key, weight in weights.items() if counts[key] or key in reckoned)
    return Bearings(known / (sum(weights.values()) or 1), has_tables)
