"""Follows the entities of the first evidence to the next."""

from corrag.messages import Round
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.search import Searcher


def follow_chain(turn: Round, searcher: Searcher, corpus: Corpus) -> None:
    """Runs after `gather`, and leaves a question of one hop as it is."""
