"""What services send each other. Every task takes exactly one of these, as JSON."""

from corrag.messages.base import Message, Ticket
from corrag.messages.cache import Forget, Store
from corrag.messages.context import Context
from corrag.messages.evidence import Evidence, Sentence, Wanted, heading_of
from corrag.messages.requests import Ask, Erase, Search, Verify
from corrag.messages.rounds import Outcome, Quote, Review, Round, Statement
from corrag.messages.scope import Scope

__all__ = [
    "Ask",
    "Context",
    "Erase",
    "Evidence",
    "Forget",
    "Message",
    "Outcome",
    "Quote",
    "Review",
    "Round",
    "Scope",
    "Search",
    "Sentence",
    "Statement",
    "Store",
    "Ticket",
    "Verify",
    "Wanted",
    "heading_of",
]
