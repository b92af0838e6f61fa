"""What holds now for one person."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from corrag.errors import InvalidInput
from corrag.packs.pack import Pack
from corrag.packs.patterns import any_of, compiled, loosened, plain
from corrag.schemas import Fact

# The concept of a statement on a whole slot.
EVERYTHING = "*"
MAX_FACTS_PER_SLOT = 50
MAX_VALUE_CHARACTERS = 200


@dataclass(frozen=True)
class Statement:
    fact: Fact
    holds: bool
    """False if the fact is denied, stopped or corrected away."""


def apply(pack: Pack, facts: Iterable[Fact], statements: Iterable[Statement]) -> list[Fact]:
    """The facts after the statements. One that is unchanged keeps its id; a new one has none."""
    held = list(facts)
    for statement in statements:
        fact = statement.fact
        if fact.slot not in pack.slots:
            continue
        if statement.holds:
            held = _with(pack, held, fact)
        else:
            held = [old for old in held if not _ends(pack, fact, old)]
    return held


def current(pack: Pack, facts: Iterable[Fact], now: datetime) -> list[Fact]:
    """The facts whose slot the pack has, and which have not expired."""

    def holds(fact: Fact) -> bool:
        days = _lifetime(pack, fact)
        return days is None or now - fact.stated_at <= timedelta(days=days)

    return [fact for fact in facts if fact.slot in pack.slots and holds(fact)]


def fact_from(pack: Pack, slot: str, value: str) -> Fact:
    """A fact as it is typed into a form."""
    if slot not in pack.slots:
        slots = ", ".join(pack.slots) or "none"
        raise InvalidInput(f"The pack '{pack.name}' has no slot '{slot}'. Its slots: {slots}.")
    typed = plain(value)
    if not 0 < len(typed) <= MAX_VALUE_CHARACTERS:
        raise InvalidInput(f"A fact's value needs 1 to {MAX_VALUE_CHARACTERS} characters.")
    rules = pack.slots[slot]
    if rules.patterns:
        matches = (compiled(loosened(pattern)).search(typed) for pattern in rules.patterns)
        read = (rules.spelt(match["value"]) for match in matches if match)
        return Fact(slot=slot, value=next(read, typed), quote=value, concept=slot)
    listed = (m.concept for m in pack.mentions(typed) if m.slot in (slot, *rules.accepts))
    name = plain(any_of(rules.details).sub("", typed)).lower()
    return Fact(slot=slot, value=typed, quote=value, concept=next(listed, name or typed))


def _lifetime(pack: Pack, fact: Fact) -> float | None:
    slot = pack.slots[fact.slot]
    lineage = (concept.name for concept in pack.vocabulary.lineage(fact.concept))
    return next((slot.passing[name] for name in lineage if name in slot.passing), slot.expires_days)


def _with(pack: Pack, held: list[Fact], new: Fact) -> list[Fact]:
    slot = pack.slots[new.slot]
    rivals = [f for f in held if f.slot == new.slot and (slot.single or f.concept == new.concept)]
    same = next((old for old in rivals if old.concept == new.concept), None)
    if same and _adds_nothing(pack, same, new):
        if _lifetime(pack, new) is None:
            renewed = same.model_copy(update={"stated_at": max(same.stated_at, new.stated_at)})
            return [renewed if fact is same else fact for fact in held]
        # Saying it again shows that it still holds, unless only the old words date it.
        if _details(pack, same) and not _details(pack, new):
            return held
        new = new.model_copy(update={"id": same.id})
    kept = [*(fact for fact in held if fact not in rivals), new]
    surplus = [fact for fact in kept if fact.slot == new.slot][:-MAX_FACTS_PER_SLOT]
    return [fact for fact in kept if fact not in surplus]


def _details(pack: Pack, fact: Fact) -> set[str]:
    slot = pack.slots[fact.slot]
    if fact.concept == fact.slot and slot.ranges:
        return {fact.value}
    return {m[0].lower().replace(" ", "") for m in any_of(slot.details).finditer(fact.value)}


def _adds_nothing(pack: Pack, old: Fact, new: Fact) -> bool:
    if new.concept not in pack.vocabulary.concepts and pack.slots[new.slot].single:
        return old.value == new.value
    return _details(pack, new) <= _details(pack, old)


def _ends(pack: Pack, denied: Fact, old: Fact) -> bool:
    """Denying a class ends its members. Denying one amount leaves another standing."""
    if old.slot != denied.slot:
        return False
    classes = {old.concept, EVERYTHING, *(c.name for c in pack.vocabulary.lineage(old.concept))}
    if denied.concept not in classes:
        return False
    return not pack.slots[old.slot].ranges or denied.value == old.value
