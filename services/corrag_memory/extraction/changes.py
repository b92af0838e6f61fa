"""One thing in place of another, and one amount in place of another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corrag.packs import Pack
from corrag.packs.patterns import any_of
from corrag_memory.extraction.parts import Reading, Sentence, Stance, Thing

Read = tuple[str, Thing, Reading]

_FIRST_STAYS = re.compile(
    r"(?i)(?: now)?,? (?:(?:but |and )?not|instead of|rather than|in place of|from) (?:an? |the |"
    r"my )?"
)
_SECOND_STAYS = re.compile(r"(?:[이가] 아니[라고],?| ?말고| 대신에?|에서) (?:이제 |지금은 )?")
_REPLACED_BY = re.compile(
    r"(?i) (?:to|with|for|over to) |,? (?:it'?s|its|it is|i meant?|but|only|just) "
)
_CORRECTED = re.compile(
    r"(?i),? ?[-—–]? ?(?:(?:sorry|no|oops|wait),? )+(?:i meant?,? )?|,? i meant?,? |,? 아니,? "
)
_SWAPPING = re.compile(r"(?i)\b(?:switch|chang|replac|swapp|mov|went)|바[꿨꾸뀌꿔]|변경|갈아")
_NEW_AMOUNT = re.compile(
    r"(?i)(?:\b(?:now|actually|i meant?|make that|(?:increased|raised|upped|doubled|lowered|"
    r"reduced|decreased|changed|cut|bumped|went)(?: \w+){0,3} to)\b,?(?: (?:i|s?he|it|its|am|is|on|"
    r"take|takes|taking|at)|'\w+)*"
    r"|지금은|이제는?|현재는|아니,?|부터는?|다가|는데(?=.*(?:늘|줄|올|바)[렸였꿨])) "
)
_ONLY_ASKED = re.compile(
    r"(?i)\b(?:can|should|if|wants?|will)\b[^.,]*\d|\d[^.,]*(?:도 (?:되|돼|될|괜)|려고|[으리이]면)"
)


def contrasted(
    sentence: Sentence, lists: list[list[Thing]], read: list[list[Read]]
) -> Iterator[Read]:
    """The readings, with both sides of "A, not B" and "from A to B" filled in."""
    for at in range(1, len(lists)):
        first, second = lists[at - 1], lists[at]
        guessed = not (first[0].listed or read[at - 1]) or not (second[0].listed or read[at])
        if guessed or first[0].slot != second[0].slot:
            continue
        gap = sentence.text[first[-1].end : second[0].start]
        before, after = (side[0][2].stance if side else None for side in read[at - 1 : at + 1])
        swapping = _SWAPPING.search(
            sentence.text[max(0, first[0].start - 40) : second[-1].end + 20]
        )
        if before is Stance.HOLDS and _FIRST_STAYS.fullmatch(gap):
            read[at] = _like(read[at - 1][0], second, Stance.ENDED)
        elif before is Stance.HOLDS and _CORRECTED.fullmatch(gap):
            read[at] = _like(read[at - 1][0], second, Stance.HOLDS)
            read[at - 1] = _like(read[at - 1][0], first, Stance.ENDED)
        elif (
            before is Stance.ENDED
            and _REPLACED_BY.fullmatch(gap)
            and (swapping or "t" in gap[-4:] != " to ")
        ):
            read[at] = _like(read[at - 1][0], second, Stance.HOLDS)
        elif after is Stance.HOLDS and _gives_way(gap, before, bool(swapping)):
            read[at - 1] = _like(read[at][0], first, Stance.ENDED)
    return (item for items in read for item in items)


def _gives_way(gap: str, stance: Stance | None, swapping: bool) -> bool:
    was = stance in (Stance.RECENT, Stance.DISTANT) and re.search(r"(?i)\bnow\b|지금은|이제", gap)
    swapped = swapping and (stance is not Stance.HOLDS or re.search(r"다가|but|then", gap))
    return bool(_SECOND_STAYS.fullmatch(gap) or was or (swapped and len(gap) < 40))


def _like(model: Read, things: list[Thing], stance: Stance) -> list[Read]:
    slot, _, reading = model
    start, end = min(reading.start, things[0].start), max(reading.end, things[-1].end)
    return [(slot, thing, Reading(stance, reading.about, start, end)) for thing in things]


def revised(
    pack: Pack, sentence: Sentence, thing: Thing, reading: Reading
) -> tuple[Thing, Reading]:
    """The thing with the amount that a later clause gives it: "…, but now it is 20"."""
    details = any_of(pack.slots[thing.slot].details)
    rest = sentence.aftermath(thing.end)
    leads = _NEW_AMOUNT.finditer(rest.partition("?")[0], 0, 70)
    new = next(filter(None, (details.match(rest, lead.end()) for lead in leads)), None)
    if reading.stance is Stance.UNSTATED or not new or _ONLY_ASKED.search(rest):
        return thing, reading
    start, amounts = new.start(), [new[0]]
    while new := details.match(rest, new.end() + 1):
        amounts.append(new[0])
    end = min(len(sentence.text), thing.end + start + len(" ".join(amounts)))
    return replace(thing, details=amounts), replace(reading, stance=Stance.HOLDS, end=end)
