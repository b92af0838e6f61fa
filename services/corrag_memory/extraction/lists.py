"""Things that stand under one verb, and the sentence form that governs them."""

import re
from collections.abc import Iterator

from corrag.packs import Pack
from corrag.packs.korean import ADVERB
from corrag.packs.patterns import Form, any_of, compiled
from corrag.packs.schema import Slot
from corrag_memory.extraction.parts import REACH, Cue, Sentence, Thing

_DETERMINER = (
    r"an?|the|some|any|no|my|his|her|our|both|all|of|this|these|other|more|also|just|only|"
    r"really|very|pretty|quite|so|super|extremely|bit|little|lot|lots|kind|kinda|sort|slightly|"
    r"two|three|\d|half|new|last|latest|recent|current|usual|daily|regular|either|neither"
)
_KOREAN_TIME = (
    r"매일|날마다|현재|지금|이제|요새|최근|오늘|어제|어젯밤|그저께|작년|재작년|올해|예전|옛날|이번|"
    r"평소|원래|"
    r"지난 ?[주달해]|(?:\d+|몇|[한두세네]|일|반) ?(?:년|달|개월|주일?|일)(?: ?(?:전|넘게|정도))?|"
    r"며칠(?: 전)?|"
    r"이틀|사흘|얼마 전|오래 ?전?|오랫동안|장기간?|아침|점심|저녁|밤|새벽|식[전후]|자기 전|취침 전|"
    r"그제|주말|필요할 때|어릴 때|어렸을 때"
)
_KOREAN_PAD = (
    rf"{ADVERB}|(?:{_KOREAN_TIME})(?:째|간| ?동안|부터|마다|까지|[에엔]|으?로)?[은는도]?|"
    r"같이|함께|꾸준히|둘 다|모두|전부|다|새로|따로|추가로|아예|완전히|딱히|특별히|더 ?이상|이미|"
    r"그냥|"
    r"[두세네] ?(?:가지|개)[를을]?|등[을이]?|제가|저[는도]|이렇게|[가-힣]{1,4}[히씩]|"
    r"[가-힣]{2,3}게|줄여서|타서?|"
    r"받아서?|사서|사다|지어|한 ?번|[가-힣]{1,6}에서|(?:같은|등의) [가-힣]{1,5}|"
    r"[가-힣]{1,4}(?:부터|마다|째)|\d+[가-힣]{1,2}(?:부터|째|에)|[,)]"
)
_KOREAN_PARTICLE = r"(?:이?라는 [가-힣]{1,2}?)?(?:[이가은는을를도만씩]|까지|으?로|에(?:는|도|만)?)?"
# Between an object and its verb, a word with no particle or ending is an adverb.
_ANY_ADVERB = (
    r"(?<=[을를] )(?!대신|안 |못 )[가-힣]{1,4}"
    r"(?<![을를이가은는고면데서도랑과와에로지어아해여할한된될])(?= )"
)
_CONJUNCTION = re.compile(
    r"\)?(?:,? (?:and|or|nor|plus|&|\+|as well as|along with|and also)|[,/+&·]| with"
    r"|,? ?(?:[과와]|이?랑|하고|이?나|에|에다가?|및|그리고|또는|이?외에도?|말고도|뿐만? 아니라|"
    r"[은는] 물론))? ?"
    rf"(?:같이 |함께 |(?<=, )(?:{_KOREAN_TIME})[에엔]는? )?",
    re.IGNORECASE,
)
_PURPOSE = re.compile(
    r" (?:for|in the|at|every|with) (?:my |the )?(?:\w+ ){0,2}?\w+(?=,| and )| ?\([^()]*\)", re.I
)
_OWN_VERB = re.compile(
    r" (?:is|are|was|were|can|would|will|makes?|gives?|helps?|seems?|ok|okay|safe)\b", re.I
)


def lists_in(pack: Pack, sentence: Sentence) -> list[list[Thing]]:
    """Each list's things. What a thing is for ("A for x and B") does not break its list."""
    lists: list[list[Thing]] = []
    for thing in sentence.things:
        home = next(
            (xs for xs in lists[-2:] if _continues(pack, sentence.text, xs[-1], thing)), None
        )
        if home:
            home.append(thing)
        else:
            lists.append([thing])
    return lists


def _continues(pack: Pack, text: str, last: Thing, thing: Thing) -> bool:
    slots = pack.slots[last.slot], pack.slots[thing.slot]
    if last.verb or thing.verb or any(slot.single or slot.needs_detail for slot in slots):
        return False
    position = _past(any_of(slots[0].fillers), text, last.end, thing.start)
    if last.slot == thing.slot and slots[0].details:
        purpose = _PURPOSE.match(text, position, thing.start)
        position = purpose.end() if purpose else position
    joint = text[position : max(position, _padding_start(slots[1], text, thing.start, position))]
    if not _CONJUNCTION.fullmatch(joint) or re.search(
        r"\b(?:no|just|only)\b", text[position : thing.start]
    ):
        return False
    if last.slot != thing.slot and joint.strip() in ("", "with", "에"):
        return False
    if joint.strip() == "with" and re.search(r"(?i)replac|swap", text[: last.start][-20:]):
        return False
    kindred = (
        last.slot == thing.slot or last.slot in slots[1].accepts or thing.slot in slots[0].accepts
    )
    if not kindred and bool(slots[0].details) != bool(slots[1].details) and "and" not in joint:
        return False
    return not _OWN_VERB.match(text, thing.end)


def _past(words: re.Pattern[str], text: str, position: int, limit: int) -> int:
    while word := words.match(text, position + text.startswith(" ", position), limit):
        position = word.end()
    return position


def _padding_start(slot: Slot, text: str, end: int, floor: int = 0) -> int:
    """Where the determiners and adjectives before a name begin."""
    words = rf"{_DETERMINER}|{any_of([*slot.fillers, *slot.details]).pattern}"
    word = compiled(rf"(?<![\w'])(?:{words})[ -]$")
    floor = max(floor, end - REACH // 2)
    while found := word.search(text, max(floor, end - 30), end):
        end = found.start()
    return end


def bare_cue(slot: Slot, text: str, things: list[Thing]) -> Cue:
    start = _padding_start(slot, text, things[0].start)
    return Cue(start, "", text[start : things[0].start].lower(), things[-1].end, "")


def cues(slot: Slot, forms: list[str], text: str, things: list[Thing]) -> Iterator[Cue]:
    """Each of the forms that fits around the list."""
    bare = bare_cue(slot, text, things)
    ends = [bare.start, *(bare.start + gap.end() for gap in re.finditer(" ", bare.padding))]
    starts = list(_verb_starts(slot, text, things[-1].end))
    for form in map(Form.parse, forms):
        matches = (compiled(form.after).match(text, start) for start in starts)
        if not (after := next(filter(None, matches), None)):
            continue
        leading = compiled(rf"{form.before}:? ?$") if form.before else compiled("$")
        matches = (leading.search(text, max(0, end - 60), end) for end in ends)
        if before := next(filter(None, matches), None):
            padding = text[before.end() : things[0].start].lower()
            yield Cue(before.start(), before[0].strip().lower(), padding, after.start(), after[0])


def _verb_starts(slot: Slot, text: str, position: int) -> Iterator[int]:
    """Each place after a name where the rest of its form may start."""
    own = any_of([*slot.fillers, *slot.details]).pattern
    steps = compiled(
        rf" |(?:{own})|(?<= )(?:{_KOREAN_PAD}|안|못|잘|쭉|죽)(?= )|{_ANY_ADVERB}|\)|"
        rf"(?<=[^ ]){_KOREAN_PARTICLE}|안(?=[가-힣])"
    )
    limit = position + REACH // 2
    yield position
    while (step := steps.match(text, position)) and position < step.end() < limit:
        position = step.end()
        yield position
