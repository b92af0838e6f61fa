"""The things that a sentence names, each with its details."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corrag.packs import Mention, Pack
from corrag.packs.korean import ADVERB
from corrag.packs.patterns import HANGUL, any_of, compiled, loosened
from corrag.packs.profile import EVERYTHING
from corrag.packs.schema import Slot
from corrag.packs.vocabulary import is_verb
from corrag_memory.extraction.parts import REACH, Thing
from corrag_memory.extraction.unlisted import unlisted

# What may stand between a name and its amount.
_LINK = (
    r"[ ,:=(~]|- |\)|(?:is|was|were|are|has|been|got|at|of|to|now|about|around|only|just|still|"
    r"currently|usually|actually|came (?:back|in|out)|went|gone|runs?|running|reads?|shows?|"
    r"up|down|increased|raised|upped|doubled|reduced|lowered|decreased|dropped|changed|bumped|"
    r"cut|today|this morning|yesterday|last (?:week|month|time)|as)\b"
    r"|[이가은는을를도만씩]|으?로|까지|에|지금|현재|이제|오늘|어제|이번에?|최근에?|아침에|보통|"
    rf"재보니까?|쟀더니|{ADVERB}"
)
_NUMBER = r"\d[\d.,]*(?: ?[a-z%]+(?<!to))?"
_FORMER = re.compile(
    rf"from {_NUMBER} (?=(?:up |down )?to)|{_NUMBER}[가-힣]{{0,4}}?(?:에서|[이가]? 아니[라고]|"
    r" 말고)",
    re.I,
)
_LINK_WORD = re.compile(_LINK, re.IGNORECASE)


def things_in(pack: Pack, text: str) -> list[Thing]:
    """In order and without overlap. A listed name wins over a pattern, and that over a guess."""
    taken = bytearray(len(text))

    def free(things: Iterator[Thing]) -> Iterator[Thing]:
        for thing in things:
            if not any(taken[thing.start : thing.end]):
                _add_details(pack.slots[thing.slot], text, thing, taken)
                taken[thing.start : thing.end] = b"\1" * (thing.end - thing.start)
                yield thing

    listed = (_listed(pack, text, mention) for mention in pack.mentions(text))
    found = [*free(_phrased(pack, text)), *free(listed), *free(_by_pattern(pack, text))]
    found += free(unlisted(pack, text, taken))
    found += free(_whole_slots(pack, text))
    found.sort(key=lambda thing: thing.start)
    return found[:1] + [b for a, b in pairwise(found) if not _only_describes(pack, text, a, b)]


def _only_describes(pack: Pack, text: str, first: Thing, second: Thing) -> bool:
    """Whether a name that is also a filler says what kind of thing the one before it is."""
    beside = first.slot == second.slot and not text[first.end : second.start].strip()
    if beside and any_of(pack.slots[first.slot].fillers).fullmatch(second.name):
        first.end, first.details = second.end, first.details + second.details
        return True
    return False


def _phrased(pack: Pack, text: str) -> Iterator[Thing]:
    for name, slot in pack.slots.items():
        for concept, phrasings in slot.phrasings.items():
            for match in any_of(phrasings).finditer(text):
                yield Thing(name, concept, match[0], *match.span())


def _listed(pack: Pack, text: str, mention: Mention) -> Thing:
    name = text[mention.start : mention.end]
    wordings = pack.vocabulary.concepts[mention.concept].wordings
    nouns = [wording for wording in wordings if HANGUL.search(wording) and not is_verb(wording)]
    verb = any(map(is_verb, wordings)) and bool(HANGUL.search(name))
    verb = verb and name.replace(" ", "") not in (noun.replace(" ", "") for noun in nouns)
    name = nouns[0] if verb and nouns else name
    return Thing(mention.slot, mention.concept, name, mention.start, mention.end, verb=verb)


def _by_pattern(pack: Pack, text: str) -> Iterator[Thing]:
    for name, slot in pack.slots.items():
        for pattern in slot.patterns:
            for match in compiled(loosened(pattern)).finditer(text):
                value = slot.spelt(match["value"])
                concept = next((m.concept for m in pack.mentions(value) if m.slot == name), name)
                yield Thing(name, concept, value, match.start("value"), match.end())


def _whole_slots(pack: Pack, text: str) -> Iterator[Thing]:
    for name, slot in pack.slots.items():
        for match in any_of(slot.everything).finditer(text):
            yield Thing(name, EVERYTHING, match[0], *match.span())


def _add_details(slot: Slot, text: str, thing: Thing, taken: bytearray) -> None:
    if not slot.details or thing.verb:
        return
    detail = any_of(slot.details)
    leading = compiled(rf"(?<![\w.])({detail.pattern})(?: of(?: my)?|짜리|의)? $")
    before = leading.search(text, max(0, thing.start - 40), thing.start)
    if before and not any(taken[before.start() : thing.start]):
        thing.details.append(before[1])
        thing.start = before.start()
    position, fillers = thing.end, any_of(slot.fillers)
    while position < thing.end + REACH // 2:
        if not _FORMER.match(text, position) and (found := detail.match(text, position)):
            if _belongs_to_next(text, thing, found):
                return
            thing.details.append(found[0].strip())
            position = thing.end = found.end()
            continue
        links = (pattern.match(text, position) for pattern in (_FORMER, fillers, _LINK_WORD))
        if not (ends := [link.end() for link in links if link]):
            return
        position = max(ends)


def _belongs_to_next(text: str, thing: Thing, found: re.Match[str]) -> bool:
    """In "A, 5 kg of B" the amount is B's."""
    return "," in text[thing.end : found.start()] and text.startswith(" of ", found.end())
