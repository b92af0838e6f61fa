"""Who a Korean clause is about, and whether it states its things: both are read off its verb."""

import re
from dataclasses import replace

from corrag.packs import Pack
from corrag.packs.korean import verb_stems
from corrag.packs.patterns import any_of, compiled
from corrag_memory.extraction.parts import REACH, Cue, Reading, Sentence, Stance, Thing
from corrag_memory.extraction.people import SOMEONE


def _ending_in(final: int, but: str = "") -> str:
    """A class of the syllables with this final consonant, by its number in Unicode's order."""
    syllables = (chr(code) for code in range(ord("가") + final, ord("힣") + 1, 28))
    return f"[{''.join(s for s in syllables if s not in but)}]"


_N, _L, _M, _SS = _ending_in(4), _ending_in(8), _ending_in(16), _ending_in(20, but="있겠")
# The verb, with the auxiliaries and bound nouns that carry its tense and mood.
_VERB = re.compile(
    r"[가-힣]*(?:(?<![요다데서만며])(?<![가-힣]{2}니까) (?:(?:안|못|잘|좀) )?"
    r"(?:있|없|않|계[시세셔십신셨]|중|싶|되|돼|됐|될|된|됩|괜찮|하[고는나려라면기지다던여며시세셨]|"
    r"해|했|한[다데지]|할(?![아머])|합|함|보[고는려라면니]|봤|봐|볼|본 ?적|"
    r"왔|오고|주[세시셨]|받|수[가도는]?(?= |있|없)|[것거건게](?![가-힣])|[거건][예에야라죠가데든]|"
    r"것[은이도]|때|적[은이도]?(?= |있|없)|지(?= )|예정|계획|생각|시작|"
    r"말[고라았아]|같[아은습]|경우|전[에엔이]|후|뒤|상태|편|아[니닌닙냐]|끊|중단|그만|들었|"
    r"나[서니]|먹|드[시세셨셔])[가-힣]*){0,5}"
)
_SUPPOSED = (
    rf"면(?![서역제])|{_L} ?(?:때|경우|수|예정|계획|생각|거[예에야]|것|까(?!먹)|지|래|게)|"
    rf"{_N} ?경우|려[고는면던해]|"
    r"고 ?싶|기 ?전|더라도|다 ?치|가정"
)
_ASKED = (
    r"[어아해여셔와워라도]도 ?(?:되|돼|될|됩|된|괜찮|상관|문제|무방|안 ?[되돼])|"
    rf"(?:(?<=[가-힣])나요|까요?|{_N}[가지]요?|{_N} ?건[가지]요?|"
    r"[냐죠])(?![가-힣])(?<!니까)(?<!니까요)(?! ?(?:\d|[한두세네몇] ?[달주해]|오래|꽤|좀|얼마|"
    r"일주일|며칠))|[습합입됩]니까|[요어아해야니음함]\?"
)
_UNSTATED = re.compile(f"{_SUPPOSED}|{_ASKED}")
_ORDER = re.compile(
    r"(?:으|하|[보쓰드시끊])(?:라[고는네던며]|래)|(?<=[꾸하보먹끊])자[고네]|지 ?(?:마|말[라아])|"
    r"십시오|야 ?(?:할|될|하나|"
    r"되나|한[다대]|된[다대])|[는은] ?[게것거건](?![예에야라든데])"
)
_FIRM = re.compile(
    rf"(?:{_N}데[요도]?|요|니다|지만|거든|[어아해라여워파돼져나]서|니까|[했었았있없]다|"
    r"[있없했었았]음|[임함됨]|중)(?![가-힣])"
)
_OPEN = re.compile(
    rf"(?:{_N}|고|며|면서|때문에|땜에|으?로|후에?|뒤에?|나서|다가|부터|이후|뒤|후)$(?<!라고)"
)
_FINAL = re.compile(rf"(?:요|[다데서만어아해야파워려네라돼져나여래대듯니까든구도]|{_M}|중|라고)$")
_AT_LARGE = "사람|분|경우|이유|방법|법|동안|기간"
_DENIED = re.compile(r"(?:^|\s)안 ?[가-힣]|않|없|아[니닌닙냐]|말고")
_STOPPED = re.compile(
    r"끊|중단|중지|그만|다가? ?말|없어[졌져지]|사라[졌져]|멈[췄춰추]|멎|그[쳤치]|괜찮아[졌져]"
)
_PAUSE = re.compile(
    r"잠[깐시]|일시적|(?:며칠|이틀|사흘|하루|일주일|\d+[일주])(?:간| ?동안|만| (?![전째]))"
)
_OVER = re.compile(
    r"[^…?]{0,30}?(?:끊었|끊음|끊은|끊으셨|(?:중단|중지)(?:했|함|하셨|한)|그만[뒀두]|없어졌|사라졌|"
    r"멈췄|괜찮아졌|"
    r"(?:지금|이제|요즘|현재)[은는]? (?:안 ?[가-힣]|[가-힣]+지 않|아[니닙]|없|괜찮[아습]))"
)
_RESUMED = re.compile(
    r"[^…?]{0,20}?(?:다시|또) (?:[가-힣]+고 (?:있|계)|[가-힣]+ ?중|시작[했하]|생겼|[먹맞]어요)"
)
_NOT_YET = re.compile(
    r"[^…?]{0,20}?(?:아직[은도]? (?:안 ?[먹드시]|[가-힣]+[지진][는도]? 않|시작|[가-힣]+ ?전)|"
    r"(?:내일|다음 ?[주달])부터)"
)
_RESULT = re.compile(
    r"시작|받|생겼|걸[렸리]|됐|되었|되셨|바[꿨꾸뀌]|늘[렸리었]|줄[였이었]|나타|발견|재발|"
    r"올[렸리랐]|나왔|왔|들었|졌|변경|갈아|추가|하셨|주셨|해 ?[줬주]"
)
_LONG_AGO = re.compile(
    r"예전|옛날|과거|작년|어릴|어렸|젊었|(?:년|달|개월) ?전(?!부터)|지난 ?[해달]|한때|때는"
)
_HONOURED = re.compile(
    r"드[시세셔십신셨]|계[시세셔십신셨]|으[시세셔십신셨]|(?:중이|이|프|하)[시세셔십신셨]"
)
_PARTLY = re.compile(r"오늘|어제|아침|깜빡|깜박|아직|다른 |가끔|(?:^| )[못잘] ")
_CLAUSE_BREAK = re.compile(r".*(?:[데고요만서며]|니다)[,.]? ")


def read(
    pack: Pack, sentence: Sentence, things: list[Thing], cue: Cue, earlier: Reading | None
) -> Reading:
    text, last = sentence.text, things[-1]
    verb_start = last.end - 1 if last.verb else cue.after_start
    whole = _VERB.match(text, max(verb_start, cue.after_start + len(cue.after.rstrip()) - 1))
    end = max(whole.end() if whole else 0, last.end)
    floor = max(earlier.end if earlier else 0, cue.start - REACH // 2)
    broken = _CLAUSE_BREAK.match(text, floor, cue.start)
    start = min(cue.start, broken.end() if broken else floor + text.startswith(" ", floor))
    verb = text[verb_start:end]
    about = _about(sentence, things, verb, end)
    denied = _is_denied(pack, text, last, end)
    if cue.before and not cue.after:
        stated = not _UNSTATED.search(cue.before) and not re.search(
            "던|안 ", text[start : last.start]
        )
        return Reading(Stance.HOLDS if stated else Stance.UNSTATED, about, start, last.end)
    if _at_large(pack, verb, text[end : end + 20]) or not _is_stated(sentence, verb, end, things):
        return Reading(Stance.UNSTATED, about, start, end)
    clause = text[start : last.start if last.verb else verb_start]
    return Reading(_stance(clause, verb, sentence.aftermath(end), denied, cue), about, start, end)


def read_granted(pack: Pack, sentence: Sentence, things: list[Thing], cue: Cue) -> Reading:
    """The verb of such a form is of something else, so its denial or tense leaves the thing."""
    reading = read(pack, sentence, things, cue, None)
    stands = reading.stance in (Stance.ENDED, Stance.RECENT)
    return replace(reading, stance=Stance.HOLDS) if stands else reading


def _at_large(pack: Pack, verb: str, rest: str) -> bool:
    """Whether the words describe a kind of people or of cases."""
    nouns = any_of([_AT_LARGE, *pack.people.kinds]).pattern
    noun = compiled(
        rf" ?(?:{nouns})들?(?:[은는도의을를가]|이(?![에고라])|에(?!요)|한테|께|(?![가-힣]))"
    )
    return bool(noun.match(rest)) and (not verb or bool(_OPEN.search(verb)))


def _about(sentence: Sentence, things: list[Thing], verb: str, end: int) -> str | None:
    if described := _described(sentence, verb, end):
        return described[0]
    about = sentence.about(things[0].start)
    unnamed = about is None and not sentence.person_before(things[0].start)
    honoured = _HONOURED.search(verb) and not re.search("주[시셨]|하[시셨]", verb)
    return SOMEONE if unnamed and honoured else about


def _described(sentence: Sentence, verb: str, end: int) -> list[str | None]:
    """The person whom the words describe, as in "X가 있는 70세 어머니"."""
    person = next((p for p in sentence.people if p.start >= end), None)
    if not person or (verb and not re.search(rf"(?:{_N}|이고|의)$", verb)):
        return []
    gap = sentence.text[end : person.start]
    for thing in sentence.things:
        if end <= thing.start < person.start:
            gap = gap.replace(sentence.text[thing.start : thing.end], "")
    return [person.label] if re.fullmatch(r"(?: |저희|우리|제|된|되신|이신|인)*", gap) else []


def _is_denied(pack: Pack, text: str, thing: Thing, end: int) -> bool:
    denials = len(_DENIED.findall(text[thing.start if thing.verb else thing.end : end]))
    if thing.verb:
        denials += bool(re.search(r"(?:^| )안 ?$", text[: thing.start][-3:]))
        denials -= _is_negative_phrase(pack, thing, text[thing.start : thing.end])
    return denials % 2 == 1


def _is_negative_phrase(pack: Pack, thing: Thing, written: str) -> bool:
    """Whether the name has a negation of its own. 없다 is not one where 있다 is listed too."""
    wordings = pack.vocabulary.concepts[thing.concept].wordings
    return bool(_DENIED.search(written)) and any(
        written.endswith(tuple(verb_stems(wording[:-2].split()[-1])))
        for wording in wordings
        if wording.endswith("-다") and _DENIED.search(wording)
        if "없" not in wording or wording.replace("없", "있") not in wordings
    )


def _is_stated(sentence: Sentence, verb: str, end: int, things: list[Thing]) -> bool:
    rest = sentence.text[end : end + REACH]
    if _UNSTATED.search(verb + rest[:8].partition("?")[1] * rest.startswith("?")) or _ORDER.search(
        verb
    ):
        return bool(
            re.match(r" (?:\d|[한두세네몇] ?[달주해]|오래|꽤|일주일)", rest)
        ) and verb.endswith("지")
    if re.search(r"만약|만일|가령|예를 들어", sentence.text[: things[0].start][-30:]):
        return False
    if _described(sentence, verb, end):
        return True
    during = verb.endswith("중") and re.match(r" [가-힣]", rest)
    if verb and not during and not _OPEN.search(verb):
        return bool(_FINAL.search(verb)) or verb.endswith(" 지")
    if not verb and not rest.strip(" .,)"):
        return len(sentence.things) > len(things) or bool(re.search(r"\d", sentence.text))
    if re.search(r"(?:있|없|이|계시|았|었|했|않)[고며]$", verb) or (
        things[-1].verb and verb.endswith("고")
    ):
        onward = re.search(rf"면(?![서역제])|{_L} ?때|는 ?(?:사람|경우|분)|{_FIRM.pattern}", rest)
        return not onward or bool(_FIRM.match(onward[0]))
    unstated, firm = _UNSTATED.search(rest), _FIRM.search(rest)
    if unstated:
        return bool(firm) and firm is not None and firm.end() <= unstated.start()
    if (
        not verb
        and not firm
        and "?" not in rest
        and (things[0].name[0].isdigit() or sentence.text[0].isdigit())
    ):
        return len(sentence.things) > len(things)
    return bool(firm) or (bool(verb) and not rest.strip(" .,")) or rest.startswith(",")


def _stance(clause: str, verb: str, aftermath: str, denied: bool, cue: Cue) -> Stance:
    stopped = cue.ending or bool(_STOPPED.search(verb))
    lasts = re.search(r"부터(?!.*까지)", clause) or (_RESULT.search(verb) and "렸었" not in verb)
    past = bool(re.search(rf"{_SS}|던$|다가$|적[은이도]? ?있", verb)) and not lasts
    if stopped and _PAUSE.search(clause):
        return Stance.UNSTATED
    if stopped:
        lingers = re.search(r"(?:^|\s)[안못] ?[가-힣]|않", clause[-3:] + verb)
        return Stance.HOLDS if lingers or _RESUMED.match(aftermath) else Stance.ENDED
    if denied:
        return Stance.UNSTATED if _PARTLY.search(clause + verb) else Stance.ENDED
    if _NOT_YET.match(aftermath) or re.search(r"(?:^| )못 ?$|내일|다음 ?[주달]|곧 |앞으로", clause):
        return Stance.UNSTATED
    if _OVER.match(aftermath) and not _RESUMED.match(aftermath):
        return Stance.ENDED
    if past:
        return Stance.DISTANT if _LONG_AGO.search(clause) or "적" in verb else Stance.RECENT
    return Stance.HOLDS
