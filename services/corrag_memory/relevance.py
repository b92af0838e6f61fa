"""Which facts bear on a question."""

from collections.abc import Iterable

from corrag.packs import Pack
from corrag.schemas import Fact


def relevant(pack: Pack, facts: Iterable[Fact], question: str) -> list[Fact]:
    """Most important first: by the order of the pack's rules and slots, then named, then recent."""
    slots = [
        slot for rule in pack.relevance if pack.is_about(rule, question) for slot in rule.slots
    ]
    named = {mention.concept for mention in pack.mentions(question)}
    return sorted(
        (fact for fact in facts if fact.slot in slots and pack.names(fact)),
        key=lambda f: (slots.index(f.slot), f.concept not in named, -f.stated_at.timestamp()),
    )
