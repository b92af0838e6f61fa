"""The graph's facts about what a question names."""

from corrag.messages.tools import Observation
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.search import Searcher


def graph_context(question: str, searcher: Searcher, corpus: Corpus) -> Observation:
    return Observation()
