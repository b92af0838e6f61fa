"""Adds to a round what the sources say about the person, as further parts of the question."""

import re
from collections.abc import Sequence

from corrag.messages import Evidence, Round
from corrag.packs import Pack
from corrag.schemas import Answer, Fact
from corrag.text.vocabulary import rarity
from corrag_retrieve.fit.subject import names
from corrag_retrieve.personal.meetings import Meetings
from corrag_retrieve.question import Part

_BY_NAME = 0.85
"""The score of a passage in which both things are named."""
_UNLISTED = 0.7
_OPEN_ENDED = re.compile(
    r"^(?!how|when|where)(?:.*\b(?:can|may|should|could) (?:i|s?he|they|my)\b)"
    r"|\b(?:safe|ok(?:ay)?|all right|careful|interact\w*|tell me about|know about)\b"
    r"|[도] ?(?:돼|되|될|괜찮)|안전|주의|상호작용",
    re.I,
)
_TOGETHER = re.compile(r"\b(?:with|together|combin\w+|mix\w*|interact\w*)\b|같이|함께|병용", re.I)
_BLAMES = re.compile(r"\b(?:why|caus\w+|because|due to|from my|be my)\b|때문|탓|왜|원인", re.I)


def with_person(
    turn: Round, parts: Sequence[Part], found: list[Evidence], meetings: Meetings
) -> list[Evidence]:
    """`found`, and before it a passage for each fact that a source speaks to."""
    facts, pack, threshold = turn.ask.context.facts, meetings.pack, turn.ask.policy.threshold
    answering = [one for one in found if one.score >= threshold and not one.mismatch]
    subjects = _subjects(parts, answering, facts, pack)
    met: dict[tuple[int, str], Evidence] = {}
    for at, fact in enumerate(facts):
        others = [one for one in subjects if not _alike(fact, one, subjects)]
        if others and (item := meetings.best(fact, others)):
            key = item.passage_id, item.sentence_texts()[item.best_sentence or 0]
            met.setdefault(key, item.model_copy(update={"facts": []})).facts.append(at)
    for (_, sentence), item in met.items():  # the facts that were asked about, and are met too
        named = (at for at, fact in enumerate(facts) if pack.spots(fact, sentence))
        item.facts = list(dict.fromkeys([*item.facts, *named]))
    if not met:
        return found
    if _BLAMES.search(meetings.question):
        found = [one for one in found if not _of_another(one, facts, subjects, pack)]
    answered = {one.part for one in answering if one in found}
    free = [at for at, part in enumerate(parts) if at not in answered and _open_ended(part)]
    for item in met.values():
        item.score = max(_BY_NAME, threshold)
        item.part = free.pop() if free else len(turn.parts)
        turn.parts += [_listed(facts, item.facts)] * (item.part == len(turn.parts))
    taken = {(one.passage_id, one.part) for one in met.values()}
    return [*met.values(), *(one for one in found if (one.passage_id, one.part) not in taken)]


def naming_both(parts: Sequence[Part], found: list[Evidence], pack: Pack) -> list[Evidence]:
    """Whether two things go together is not answered by a passage on one of them."""
    pairs = [_named(one.asked, pack) if _TOGETHER.search(one.asked) else [] for one in parts]

    def checked(item: Evidence) -> Evidence:
        named = pairs[item.part]
        paired = [one for one in named if sum(one.slot == other.slot for other in named) > 1]
        text = f"{item.document_id} {item.with_heading()}"
        absent = [one.value for one in paired if not pack.spots(one, text)]
        unnamed = absent[:1] if item.title or len(absent) == len(paired) else absent[1:]
        return item.model_copy(update={"mismatch": unnamed[0]}) if unnamed else item

    return list(map(checked, found))


def with_warnings(turn: Round, answer: Answer) -> Answer:
    """A table's figure, followed by what the sources say about the person."""
    met = [one for one in turn.evidence if one.facts]
    if not met or not answer.cells:
        return answer
    quotes = [one.cite(sentence) for one in met for sentence in one.sentences if sentence.score]
    personal = {
        "text": "\n".join([answer.text, *(one.quote for one in quotes)]),
        "citations": [*answer.citations, *quotes],
        "facts_used": [turn.ask.context.facts[at] for one in met for at in one.facts],
    }
    return answer.model_copy(update=personal)


def _subjects(
    parts: Sequence[Part], answering: Sequence[Evidence], facts: Sequence[Fact], pack: Pack
) -> list[Fact]:
    """What the question names, or failing that the talk around it, and what the answer is about."""
    asked = _named(" ".join(one.asked for one in parts), pack)
    asked = asked or _named(" ".join(one.text for one in parts), pack)
    asked += [
        Fact(slot=facts[0].slot, value=term.text, quote="", concept=term.text.lower())
        for part in parts
        for term in names(part)
        if rarity(term.text) >= _UNLISTED
        and term.text in part.asked
        and not pack.mentions(term.text)
    ]
    known = {(one.slot, one.concept) for one in facts}
    titles = _named(" ".join(one.title for one in answering[:1]), pack)
    new = [one for one in asked if (one.slot, one.concept) not in known]
    offered = [one for one in titles if one.slot not in {other.slot for other in asked}]
    return [*(new or asked), *(one for one in offered if (one.slot, one.concept) not in known)]


def _named(text: str, pack: Pack) -> list[Fact]:
    return [
        Fact(slot=one.slot, value=text[one.start : one.end], quote="", concept=one.concept)
        for one in pack.mentions(text)
    ]


def _alike(fact: Fact, subject: Fact, subjects: Sequence[Fact]) -> bool:
    """The fact is itself asked about, so what stands beside it in its slot is no counterpart."""
    among = any((one.slot, one.concept) == (fact.slot, fact.concept) for one in subjects)
    return among and fact.slot == subject.slot


def _of_another(
    item: Evidence, facts: Sequence[Fact], subjects: Sequence[Fact], pack: Pack
) -> bool:
    """What someone else's tablets cause does not explain this person's headache."""
    titled = any(one.slot == facts[0].slot for one in pack.mentions(item.title))
    return titled and not any(pack.spots(one, item.title) for one in [*facts, *subjects])


def _open_ended(part: Part) -> bool:
    """Whether a warning answers it."""
    cued = _OPEN_ENDED.search(part.asked) or _BLAMES.search(part.asked)
    return part.wanted != "figure" and bool(cued)


def _listed(facts: Sequence[Fact], positions: Sequence[int]) -> str:
    return ", ".join(facts[at].value for at in positions)
