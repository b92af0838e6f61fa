"""Who an English clause is about, and whether it states its things.

The words before the verb are read backwards to the subject. Words that are not known to leave the
statement standing are passed over only in a plain statement with a subject of its own.
"""

import re
from dataclasses import replace

from corrag.packs import Pack
from corrag.packs.patterns import any_of
from corrag_memory.extraction.parts import REACH, Cue, Person, Reading, Sentence, Stance, Thing


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_NOT = r"not|never|no longer|no more|no|neither|nor|(?:do|does|did|have|has|is|am|are|was|ai)n'?t"
_STOP = r"stopped|quit|discontinued|gave up|given up|finished|ceased|used to(?: be)?|done"
_WHEN = (
    r"today|yesterday|tonight|(?:this|last|every|all) (?:morning|night|day|week|month|year)|"
    r"at night|"
    r"at the moment|since \w+|(?:for )?(?:\d+|a|two|three|a few) (?:day|week|month|"
    r"year)s?(?: ago)?|for years"
)
_HELPER = _pattern(
    rf"(?:(?<![\w'])(?:{_NOT}|{_STOP}|(?:have|has|had|need|needs|continue|continues|seem|seems|"
    r"tend|tends|happen|started|began|forgot|forget) to|(?:can'?t|cannot) stop|found out|"
    r"am|is|are|was|were|be|been|being|have|has|had|having|do|does|did|got|gotten|get|gets|getting|"
    r"feel|feels|felt|feeling|keep|keeps|kept|started|began|begun|become|became|also|still|just|"
    r"now|"
    r"already|always|often|sometimes|ever|even|both|back|again|too|then|since|all|turned|myself|"
    r"(?!nearly|hardly|barely|rarely|possibly|probably|likely|potentially|supposedly)[a-z]{3,}ly|"
    rf"{_WHEN}|here|any|hav|hv|haev|kinda|kind of|sort of|pretty much|ended up|went|"
    r"an?|aged?|in fact|right now|no way|who|that|i mean)|'(?:m|ve|s|re)|\()[ ]?$"
)
_ROLE = _pattern(r"(?:(?<=m )|(?<=is )|(?<='s ))an? (?:[\w-]+ ){1,3}$")
_JOINT = _pattern(
    r"(?:^|[,;:.)—–/-]|\b(?:and|n|but|or|plus|so|yet|though|however|btw|fyi|as)|^(?:nope|yes|yeah|"
    r"yep|ok|okay|well|hi|hello|hey|oh|um)|&) ?$"
)
_SUPPOSED = (
    r"if|whether|unless|suppose|supposing|assum(?:e|ing)|imagine|pretend|in case|let'?s say|^say|"
    r"hypothetically,?|when|whenever|once|until|before|wish|hope|hoping|think|thinks|thought|"
    r"suspects?|guess|afraid|worried|scared|fear|sure|maybe|perhaps|means?|possible|chance|"
    r"true|like|feared|believes?|doubt|never said|n'?t say"
)
_INVERTED = r"can|could|should|shall|may|might|must|will|would|do|does|did|am|is|are|was|have|has"
_UNSTATING = _pattern(rf"(?<![\w'])(?:{_SUPPOSED}|{_INVERTED})(?: that)? $")
_PRESUPPOSING = _pattern(
    r"\b(?:why (?:do|does|am|is|have|has)|i mean|i have|(?:thing|problem|issue) is) $"
)
_DONE_TO = _pattern(
    r"\b(?:puts?|ha[sd]|started|got|switched|moved|changed|keeps?|kept|makes|making|made|gives|"
    r"giving|gave|given|left|leaves|\w+ed|took|taken|causing|causes) $"
)
_QUESTION = _pattern(
    rf"(?:^|[,;] |\b(?:but|so) )(?:{_INVERTED}|what|which|how)\b[^,;]*$|\bif [^,;]*$"
)
_UNREAL = _pattern(r"\b(?:to|will|would|should|could|can|might|may|gonna)\b|'(?:ll|d)\b")
_PAST = _pattern(
    r"(?<!have )(?<!n't )(?<!'ve )(?<!has )(?<!'s )\b(?:was|were|had|did|took|felt|used|wasn'?t|"
    r"didn'?t)\b"
)
_RESULT = _pattern(r"\b(?:(?!used|experienced|suffered)\w+ed|put|told|given|began|found)\b")
_LONG_AGO = _pattern(
    r"[^,;]{0,30}?\b(?:(?:years?|months?|decades?) (?:ago|back)|last (?:year|month|winter|summer|"
    r"spring|fall)|as an? (?:child|kid|teen\w*|baby)|in (?:19|20)\d\d|when (?:i|s?he) was|"
    r"in the past|in (?:college|school|childhood)|before|previously|once|during)\b"
)
_OVER = _pattern(
    r"(?: \w+)? ?(?:is|are|has|have|was|were|'s|got)?(?: now| been| finally| all| completely)* "
    r"(?:gone|went away|resolved|cleared up|stopped|discontinued|subsided|passed|"
    r"disappeared)\b(?! (?:up|down|work|help))"
    r"|[^…?]{0,50}?(?:\b(?:but|and|then|which|until)|[,.])(?: (?:i|s?he|it|they|that|actually,?|"
    r"have|has|"
    r"had to|was|is|since|now|then|just|recently|already)|'\w+)* (?:(?:stopped|quit|discontinued|"
    r"came off|"
    r"finished)(?: taking| using)?(?: (?:it|them|that|both))?(?= ?[.,!]|$| (?:last|a|\d|two|three|"
    r"in|because|"
    r"due|after|yesterday|recently|on|when|since|now|this)\b)|not any ?more|"
    r"no longer(?: do)?(?= ?[.,]|$)|"
    r"gone\b|went away|cleared up|resolved|outgrew|grew out|(?:took|taken) (?:me|her|"
    r"him) off (?:it|that))"
    r"|(?: \w+){0,3} until (?:last|recently|yesterday|a |\d|two)"
)
_RESUMED = _pattern(
    r"(?:(?!\b(?:should|can|if|when|to|not|never)\b|n't)[^…?]){0,60}?"
    r"\b(?:back on (?:it|them)|restarted|resumed|(?:taking|started|on) (?:it |them )?again|"
    r"came back|is back|'s back)"
)
_NOT_YET = _pattern(
    r"[^…?]{0,50}?\b(?:(?:have|has|did)(?:n'?t| not)(?: yet)? (?:start|taken? (?:it|any|them)|"
    r"beg[iu]n|fill|pick)|"
    r"never (?:took|started|filled) (?:it|them)|start(?:ing)? (?:it )?(?:tomorrow|next)|"
    r"just kidding)"
    r"|(?: \w+)? (?:tomorrow|next (?:week|month|year)|soon)\b"
)
# "I don't do X at night" denies the time, not X.
_PARTLY = _pattern(
    r" (?:with|at(?! all| the moment| present)|every|on|in the|today|tonight|this|yet|often|"
    r"regularly|as(?! far)|unless|when|before)\b"
)
_FRAGMENT_END = _pattern(
    rf" ?(?:[,;.)/:—–-]|$| (?:{_WHEN}|here|since|for|and|with|on|but|who|all|x|now|i|"
    rf"{_INVERTED}) ?\b(?<!is )(?<!are )(?<!can )(?<!may ))"
)
_UNDOING = _pattern(
    rf"(?<![a-z])(?:{_NOT}|{_STOP}|{_SUPPOSED}|can|could|should|may|might|must|will|would|gonna|"
    r"about|"
    r"to(?! (?:the|a|an|my)\b)|what|which|how|why|where|than|without|against|instead|regarding|"
    r"(?:read|hear|ask|wonder|look|search|research|stud[yi]|learn|writ|teach|work|want|need|plan|"
    r"consider|tr[yi]|avoid|prevent|recommend|suggest|advis|mention|talk|discuss|sa[yi]|know|"
    r"question|info|concern|curious|interest|confus|die|test|screen|check|risk|famil|caus|sell|"
    r"b[ou]y|bought|order|pick|decid|refus|declin|schedul|people|person|some(?:one|body)|"
    r"any(?:one|body)|others|clients|adults|children|kids|women|men\b)\w*|used for|good|safe|"
    r"best)(?![a-z])|'(?:ll|d|t)\b"
)
_HAVING = _pattern(
    r"(?:\b(?:have|has|had|having|got|gets?|getting|feel\w*|with|from|\w+(?:enc|ic)ing)|'ve) "
    r"(?:(?:[\w-]+,? ){1,5}(?:and|plus) (?:now )?|(?:[\w-]+,? ){1,4})$|\b(?:after|following) $|\($"
)
_OWN_CLAUSE = _pattern(r" (?:is|are|was|can|could|runs?|seems?|sounds?)\b")
_OWNER = _pattern(r"\b(?:my|his|her)\b")
_GIVING = _pattern(r"\b(?:give|giving|gave|get|buy|offer) (?=her\b)")
_PAUSE = _pattern(r" (?:for (?:\w+ ){1,4}(?:days?|weeks?|months?|while|bit)|temporarily|until)\b")


def read(
    pack: Pack, sentence: Sentence, things: list[Thing], cue: Cue, earlier: Reading | None
) -> Reading:
    """`earlier` is the reading of the list before this one in the sentence."""
    text, end = sentence.text, max(things[-1].end, cue.end)
    floor = earlier.end if earlier and earlier.end <= cue.start else 0
    start = _helpers_start(sentence, cue.start, floor)
    verbs = f"{text[start : cue.start]}{cue.before} {cue.padding}".lower()
    reading = Reading(Stance.UNSTATED, sentence.about(things[0].start), start, end)
    person = sentence.person_before(things[0].start)
    if person and person.end >= things[0].end:
        return Reading(Stance.HOLDS, person.label, person.start, person.end)
    if person and text[person.end : start].strip() in ("", ","):
        stated = _states(sentence, person)
        reading = replace(reading, start=person.start)
    elif earlier and _runs_on(pack, text[earlier.end : start].strip()):
        stated = earlier.stance in (Stance.HOLDS, Stance.RECENT)
        reading = replace(reading, about=earlier.about)
    elif any_of(pack.people.advisers).search(text[:start].rstrip().rpartition(" ")[2]):
        stated = bool(_RESULT.search(cue.before)) and not _QUESTION.search(text[:start][-REACH:])
    else:
        stated = _states_without_subject(sentence, things, reading, verbs, earlier)
        if not stated and person and _states_from_afar(sentence, person, reading, cue):
            past = _PAST.search(text[person.end : start]) and _LONG_AGO.match(
                sentence.aftermath(end)
            )
            stated, verbs = True, f"{'was' * bool(past)} {verbs}"
    if stated:
        if re.search(r"\bn?or $", text[:start]) and re.search(
            rf"\b(?:{_NOT})\b", text[:start][-40:]
        ):
            verbs = f"not {verbs}"
        return replace(reading, stance=_stance(verbs, sentence.aftermath(end), cue))
    return reading


def read_owned(sentence: Sentence, things: list[Thing], cue: Cue) -> Reading | None:
    """ "My X" takes X for granted, even in a question."""
    text, end = sentence.text, max(things[-1].end, cue.end)
    person = sentence.person_before(things[0].start)
    given = _GIVING.search(text, max(0, cue.start - 8), things[0].start)
    owner = None if given else _OWNER.search(cue.padding)
    named = person and person.label and text[person.end : cue.start] == "'s "
    over = cue.ending or bool(_OVER.match(sentence.aftermath(end)))
    over = over and not _QUESTION.search(text[: cue.start][-REACH:]) and "?" not in text[end:][:30]
    if over and cue.padding.startswith("the "):
        return Reading(Stance.ENDED, sentence.about(cue.start), cue.start, end)
    changed = re.search(r"\b(?:was|got|been) \w+ed (?:to|from) ", text[cue.start : end])
    if not (owner or named or changed) or re.search(
        r"(?i)\b(?:if|case|unless|whether) $", text[: cue.start][-9:]
    ):
        return None
    about = person.label if person and not (owner and owner[0] == "my") else None
    return Reading(Stance.ENDED if over else Stance.HOLDS, about, cue.start, end)


def read_granted(sentence: Sentence, things: list[Thing], cue: Cue) -> Reading:
    """A form that takes its thing for granted holds anywhere but in a supposition."""
    end = max(things[-1].end, cue.end)
    lead = sentence.text[max(0, cue.start - REACH) : cue.start]
    stance = Stance.ENDED if _OVER.match(sentence.aftermath(end)) else Stance.HOLDS
    if re.search(r"(?i)\b(?:if|suppose|imagine|unless|in case)\b[^,;]*$", lead):
        stance = Stance.UNSTATED
    return Reading(stance, sentence.about(end - 1), cue.start, end)


def _runs_on(pack: Pack, gap: str) -> bool:
    """Whether nothing but a filler parts a list from the one before it."""
    return not gap or any(any_of(slot.fillers).fullmatch(gap) for slot in pack.slots.values())


def _helpers_start(sentence: Sentence, position: int, floor: int) -> int:
    text, person = sentence.text, sentence.person_before(position)
    floor = max(floor, position - REACH, person.end if person and person.end <= position else 0)
    while helper := _HELPER.search(text, max(floor, position - 24), position) or _ROLE.search(
        text, max(floor, position - 40), position
    ):
        position = helper.start()
    return position


def _states(sentence: Sentence, person: Person) -> bool:
    """Whether the clause that this person is the subject of is a statement."""
    lead = sentence.text[max(0, person.start - REACH) : person.start]
    if sentence.text[person.start : person.end].lower() in ("me", "him", "her"):
        planned = re.search(r"(?i)(?:\b(?:to|will|would|might|may|could)|'ll) \w+ $", lead)
        return bool(_DONE_TO.search(lead)) and not (planned or _QUESTION.search(lead))
    if re.search(r"(?i)\bif [^,;]* (?:and|or) $", lead):
        return False
    return bool(_PRESUPPOSING.search(lead)) or not _UNSTATING.search(lead)


def _states_from_afar(sentence: Sentence, person: Person, reading: Reading, cue: Cue) -> bool:
    """Whether a plain statement reaches the thing over words that are not known to undo it."""
    text = sentence.text
    between = text[person.end : cue.start]
    if not 0 < len(between) < REACH or _UNDOING.search(between) or not _states(sentence, person):
        return False
    if re.match(r"[^,;]*\?", text[reading.end :]) and not _FRAGMENT_END.match(text, reading.end):
        return False
    if cue.before:
        return not re.match(r"(?:take|use|start|get)\b", cue.before) or between.endswith(" and ")
    return bool(_HAVING.search(between)) and not _OWN_CLAUSE.match(text, reading.end)


def _states_without_subject(
    sentence: Sentence, things: list[Thing], reading: Reading, verbs: str, earlier: Reading | None
) -> bool:
    lead = sentence.text[max(0, reading.start - REACH) : reading.start]
    joint = _JOINT.search(lead)
    if re.match(r"since \w+ing", verbs):
        return True
    if not joint or (
        re.match(rf"(?:{_INVERTED})\b(?<!have)(?<!has)(?<!am)(?<!was)", verbs) and not lead
    ):
        return False
    person = sentence.person_before(reading.start)
    counted = things[0].name[0].isdigit() and sentence.aftermath(reading.end).strip() == "…"
    closed = counted or bool(_FRAGMENT_END.match(sentence.text, reading.end))
    wordless = not re.sub(r"\b(?:an?|the|some|also)\b", "", verbs).strip()
    if person:
        between = sentence.text[person.end : reading.start]
        unreal = _UNREAL.search(between) and not re.search(r"(?:ing|ed|s|am|have|on|to)\b", verbs)
        listed = earlier is not None and earlier.stance is Stance.HOLDS
        listing = closed and (listed or (things[0].name.isdigit() and joint[0] == ", "))
        return (
            _states(sentence, person)
            and not unreal
            and (listing or not wordless or joint[0] == "as ")
        )
    if earlier:
        return earlier.stance is not Stance.UNSTATED and (closed or not wordless)
    if _QUESTION.search(lead) or (joint[0].strip().isalpha() and joint.start() > 0):
        return False
    finite = re.match(r"(?:just |recently )?(?:\w+ed|been|have|got|woke|am|quit)\b", verbs)
    closed = closed or bool(things[-1].details) or bool(finite and "?" not in sentence.text)
    return closed and _is_note(sentence, things, reading, verbs, wordless)


def _is_note(
    sentence: Sentence, things: list[Thing], reading: Reading, verbs: str, wordless: bool
) -> bool:
    """Whether a sentence with no subject is a note on oneself, not an order or search words."""
    rest = sentence.text[reading.end :]
    if (
        re.match(r"(?!feel|hav|get)\w+ing\b", verbs)
        and not things[-1].details
        and not sentence.people
    ):
        return bool(re.match(r"[,.]| (?:for (?:\d|a )|since)", rest))
    if not wordless:
        return not re.match(
            r"(?:do not |don'?t |never )?(?:take|use|get|start|stop|with|for|is|are)\b", verbs
        )
    measured = any(char.isdigit() for char in sentence.text[things[0].start : reading.end])
    dated = re.match(
        r"(?i) (?:here|since|all (?:day|night|week)|for (?:\d|a |two|three|the [lp]ast))", rest
    )
    introduced = sentence.text[: reading.start].lower().endswith("as ")
    listing = len(sentence.things) > 2 and any(t.name.isdigit() for t in sentence.things)
    return bool(measured or listing or dated or introduced) and not rest.startswith("?")


def _stance(verbs: str, aftermath: str, cue: Cue) -> Stance:
    denied = bool(re.search(rf"\b(?:{_NOT})\b(?! only| just)", verbs))
    stopped = cue.ending or bool(re.search(rf"\b(?:{_STOP})\b", verbs))
    past = bool(_PAST.search(verbs)) and not _RESULT.search(verbs)
    if denied and stopped:
        return Stance.HOLDS
    if denied:
        vague = _PARTLY.match(aftermath) or re.search(
            r"\b(?:other|always|been (?:put|told))\b", verbs
        )
        return Stance.UNSTATED if vague or (past and "never" not in verbs) else Stance.ENDED
    if _NOT_YET.match(aftermath):
        return Stance.UNSTATED
    if stopped and _PAUSE.match(aftermath):
        return Stance.UNSTATED
    if stopped or _OVER.match(aftermath):
        return Stance.HOLDS if _RESUMED.match(aftermath) else Stance.ENDED
    if past:
        return Stance.DISTANT if _LONG_AGO.match(aftermath) else Stance.RECENT
    return Stance.HOLDS
