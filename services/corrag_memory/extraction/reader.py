"""Reads a message sentence by sentence, and each sentence list by list."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from corrag.packs import Pack
from corrag.packs.patterns import HANGUL, any_of, plain
from corrag.packs.profile import EVERYTHING, Statement
from corrag.schemas import Fact
from corrag.text.asking import asks
from corrag.text.sentences import sentences
from corrag_memory.extraction import english, korean
from corrag_memory.extraction.changes import contrasted, revised
from corrag_memory.extraction.lists import bare_cue, cues, lists_in
from corrag_memory.extraction.parts import Reading, Sentence, Stance, Thing
from corrag_memory.extraction.people import asked_about, people_in
from corrag_memory.extraction.things import things_in

_MOST_THINGS = 100
_QUOTED = re.compile(r'"[^"]{12,}"|“[^“”]{12,}”|「[^「」]+」|^>.*', re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!]) (?=[a-z])|(?<=[가-힣][?!])(?=[가-힣])")
_CORRECTION = re.compile(r"(?i)[.!] (?=(?:(?:sorry|no|oops|wait),? )*i meant?\b)")


def extract(pack: Pack, text: str, subject: str | None = None) -> list[Statement]:
    """What the text states, in order. `subject` is whom the conversation was about so far."""
    found: dict[tuple[str, str, str | None, bool], Statement] = {}
    for typed, sentence in _sentences(pack, text, subject) if pack.slots else ():
        if any_of(pack.people.sources).search(sentence.text) and not sentence.people:
            continue
        for slot, thing, reading in _readings(pack, sentence):
            holds = _holds(pack, slot, thing, reading.stance)
            if holds is None:
                continue
            value = " ".join([thing.name, *thing.details] if slot == thing.slot else [thing.name])
            quote = _quote(typed, reading)
            fact = Fact(
                slot=slot, value=value, quote=quote, concept=thing.concept, about=reading.about
            )
            key = (slot, thing.concept, reading.about, holds)
            earlier = found.pop(key, None)
            adds = thing.details or pack.slots[slot].single
            found[key] = earlier if earlier and not adds else Statement(fact, holds)
    return list(found.values())


def subject_of(pack: Pack, text: str, subject: str | None = None) -> str | None:
    """Whom the question is about, None being the asker. With no cue it stays `subject`."""
    best = (-1, subject)
    for _, sentence in _sentences(pack, text, subject):
        for asked, person in asked_about(sentence.text, sentence.people, sentence.things):
            rank = asks(sentence.text) * (1 + asked)
            if rank > best[0] or rank == best[0] < 2:
                best = (rank, person.label)
    return best[1]


def _sentences(pack: Pack, text: str, subject: str | None) -> list[tuple[str, Sentence]]:
    """Each sentence outside quotation marks, as typed and as read."""
    whole = _QUOTED.fullmatch(text.strip())
    pieces = [text.strip().strip('"“”')] if whole else _QUOTED.split(text)
    spoken = (s for piece in pieces for line in sentences(piece) for s in _SENTENCE_END.split(line))
    read: list[tuple[str, Sentence]] = []
    other, room = subject, _MOST_THINGS
    for typed in _with_corrections(spoken, text):
        line = _CORRECTION.sub(", ", plain(typed))
        things = things_in(pack, line)[:room]
        room -= len(things)
        people = people_in(pack, line, things, other)
        if read and not things:
            read[-1][1].sequel = line
        read.append((typed, Sentence(line, things, people, subject)))
        for _, person in asked_about(line, people, things):
            subject, other = person.label, person.label or other
    return read


def _with_corrections(spoken: Iterable[str], text: str) -> list[str]:
    """ "I take A. Sorry, I meant B." is read as one sentence."""
    joined: list[str] = []
    for typed in spoken:
        if joined and corrects(typed) and f"{joined[-1]} {typed}" in text:
            typed = f"{joined.pop()} {typed}"
        joined.append(typed)
    return joined


def corrects(text: str) -> bool:
    return bool(_CORRECTION.match(f". {text}"))


def _readings(pack: Pack, sentence: Sentence) -> Iterator[tuple[str, Thing, Reading]]:
    lists = lists_in(pack, sentence)
    read: list[list[tuple[str, Thing, Reading]]] = []
    behind: dict[int, Reading] = {}
    for things in lists:
        last = max((start for start in behind if start < things[0].start), default=-1)
        found = [
            (thing, _read(pack, sentence, things, thing, behind.get(last))) for thing in things
        ]
        read.append([(r[0], thing, r[1]) for thing, r in found if r])
        for _, thing, reading in read[-1]:
            # What follows a thing within its list is about that thing: "A for x and B".
            behind[thing.start] = (
                reading if thing is things[-1] else replace(reading, end=thing.end)
            )
    for slot, thing, reading in contrasted(sentence, lists, read):
        yield slot, *revised(pack, sentence, thing, reading)


def _read(
    pack: Pack, sentence: Sentence, things: list[Thing], thing: Thing, earlier: Reading | None
) -> tuple[str, Reading] | None:
    """The slot that the thing fills here, and how. A slot that borrows its name is tried first."""
    borrowers = [name for name, slot in pack.slots.items() if thing.slot in slot.accepts]
    for name in [*borrowers, thing.slot]:
        if readings := list(_by_forms(pack, name, sentence, things, thing, earlier)):
            stated = (reading for reading in readings if reading.stance is not Stance.UNSTATED)
            return name, next(stated, readings[0])
    return None


def _by_forms(
    pack: Pack,
    name: str,
    sentence: Sentence,
    things: list[Thing],
    thing: Thing,
    earlier: Reading | None,
) -> Iterator[Reading]:
    slot, text = pack.slots[name], sentence.text
    bare = bare_cue(slot, text, things)
    if slot.needs_detail and not thing.details:
        return
    if any(cues(slot, slot.never_forms, text, [thing])) or any(
        cues(slot, slot.never_forms, text, things)
    ):
        if name == thing.slot:
            yield Reading(Stance.UNSTATED, None, bare.start, things[-1].end)
        return
    found = [replace(cue, ending=True) for cue in cues(slot, slot.ending_forms, text, things)]
    found += cues(slot, [*slot.open_forms, *slot.forms], text, things)
    # "Can I mix A with the B that I have?" grants B alone.
    granting = [thing] if slot.details and asks(text) else things
    granted = list(cues(slot, slot.granted_forms, text, granting))
    if HANGUL.search(text, max(0, thing.start - 10), things[-1].end + 20):
        yield from (korean.read_granted(pack, sentence, granting, cue) for cue in granted)
        worded = [cue for cue in found if cue.before or cue.after]
        alone = (
            thing.verb
            or slot.single
            or slot.needs_detail
            or re.match(r"[,.)]| ?$", text[things[-1].end :])
        )
        for cue in (worded or (found if alone else []))[:1]:
            yield korean.read(pack, sentence, things, cue, earlier)
        return
    yield from (english.read(pack, sentence, things, cue, earlier) for cue in found)
    yield from (english.read_granted(sentence, granting, cue) for cue in granted)
    ownable = slot.owned and name == thing.slot and (thing.listed or thing.details)
    for cue in [cue for cue in found if not cue.before] + [bare] * bool(ownable):
        if not slot.single and (owned := english.read_owned(sentence, things, cue)):
            yield owned


def _holds(pack: Pack, name: str, thing: Thing, stance: Stance) -> bool | None:
    slot = pack.slots[name]
    if stance is Stance.ENDED:
        return False
    if stance is Stance.UNSTATED or thing.concept == EVERYTHING:
        return None
    kinds = {EVERYTHING, *(concept.name for concept in pack.vocabulary.lineage(thing.concept))}
    lasting = not kinds.isdisjoint(slot.lasting)
    counts = stance is Stance.HOLDS or lasting or (stance is Stance.RECENT and slot.recent_past)
    return counts or None


def _quote(typed: str, reading: Reading) -> str:
    """The words of the sentence as typed that the reading covers."""
    words = list(re.finditer(r"\S+", typed))
    ends = list(accumulate(len(plain(word[0])) + 1 for word in words))
    first, last = (
        min(bisect_right(ends, at), len(words) - 1) for at in (reading.start + 1, reading.end - 1)
    )
    return typed[words[min(first, last)].start() : words[last].end()].rstrip(",;")
