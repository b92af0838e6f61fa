"""Ends a round's retrieval: adds what the graph knows, and routes the question."""

from corrag.messages import Round
from corrag.text.purpose import purpose_of, without_cues
from corrag.text.tokens import count_tokens
from corrag.text.vocabulary import is_frame, rarity
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.context import graph_context
from corrag_retrieve.routing import Bearings, route, settled
from corrag_retrieve.screening import prose_of, trimmed
from corrag_retrieve.search import Searcher

_MOST_TERMS = 60


def dispatch(turn: Round, searcher: Searcher, corpus: Corpus) -> None:
    question, table = turn.ask.question, turn.table_answer
    if not table or table.status == "no_answer" or purpose_of(question):
        turn.graph = graph_context(question, searcher, corpus)
    if table and table.status == "no_answer" and any(one.answers for one in turn.graph.findings):
        turn.table_answer = None
    if not turn.history:
        turn.routing = settled(turn) or route(turn, _bearings(question, searcher, corpus))
    if turn.routing.survey and table:  # a cell or two would pass for the whole analysis
        turn.table_answer, turn.evidence = None, prose_of(turn)
    budget = turn.ask.policy.evidence_tokens
    taken = sum(count_tokens(one.text) for one in turn.sources)
    turn.graph = trimmed(turn.graph, budget * 2 // 3 if turn.routing.agent else budget - taken)


def _bearings(question: str, searcher: Searcher, corpus: Corpus) -> Bearings:
    terms = searcher.analyzer.words(without_cues(question))[-_MOST_TERMS:]
    weights = {
        one.key: rarity(one.text)
        for one in terms
        if one.kind not in ("verb", "number") and not is_frame(one.text)
    }
    counts = corpus.counts(weights)
    known = sum(weight for key, weight in weights.items() if counts[key])
    return Bearings(known / (sum(weights.values()) or 1), corpus.has_tables())
