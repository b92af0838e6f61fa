"""The people that a sentence names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corrag.packs import Pack
from corrag.packs.patterns import HANGUL, compiled
from corrag_memory.extraction.parts import Person, Thing

SOMEONE = "someone"

_RELATIONS = {
    "mother-in-law": ("mother[- ]in[- ]law|mil", "시어머[니님]|장모님?|시엄마"),
    "father-in-law": ("father[- ]in[- ]law|fil", "시아버[지님]|장인어른"),
    "grandmother": ("grandmother|grandma|granny|gran|nana?", "[외친]?할머[니님]"),
    "grandfather": ("grandfather|grandpa|grand?dad", "[외친]?할아버[지님]"),
    "grandchild": ("grand(?:child|son|daughter|kid)", "손[자녀주]"),
    "mother": ("mother|mom|mum|mommy|mama|stepmom", "(?:친정|울)?(?:어머[니님]|엄마|엄니)|모친"),
    "father": ("father|dad|daddy|papa|stepdad", "(?:친정|울)?(?:아버[지님]|아빠)|부친"),
    "parents": ("parents?", "부모님?"),
    "wife": ("wife", "아내|와이프|집사람|부인"),
    "husband": ("husband|hubby", "남편|신랑"),
    "partner": (
        "partner|spouse|boyfriend|girlfriend|fianc[eé]e?|bf|gf|ex",
        "배우자|애인|[남여]자 ?친구|[남여]친",
    ),
    "son": ("son|boy", "(?:큰|작은)?아들(?:내미)?"),
    "daughter": ("daughter|girl", "(?:큰|작은)?딸(?:아이|내미)?"),
    "child": (
        "child|children|kids?|baby|toddler|infant|newborn|teen(?:ager)?|little one",
        "아이|아기|애기|(?:큰|작은)?애|자녀|(?:첫째|둘째|셋째)(?=[가는도])|막내",
    ),
    "sister": ("sister|sis", "언니|누나|여동생"),
    "brother": ("brother|bro", "오빠|형님?|남동생"),
    "sibling": ("sibling|twin", "동생"),
    "aunt": ("aunt|auntie", "이모|고모|숙모"),
    "uncle": ("uncle", "외?삼촌|[이고]모부|큰아버지"),
    "relative": ("cousin|niece|nephew|relative|family", "사촌|조카|친척|며느리|사위|가족"),
    "friend": ("friend|buddy|roommate|flatmate|neighbou?r", "친구|지인|룸메이트|이웃|선배|후배"),
    "colleague": ("colleague|co-?worker|boss|client|student", "동료|상사|직원|고객|손님"),
    "pet": ("dog|cat|puppy|kitten|pet", "강아지|고양이|반려[견묘]"),
}
_YEARS = r"\d{1,3}[- ]?(?:(?:years?|yrs?|months?|weeks?)[- ]old|y/?o)"
_DESCRIBED = (
    rf"(?:(?:{_YEARS}|elderly|old(?:er|est)?|young(?:er|est)?|little|big|best|late|teenage|"
    r"\w+ic|\w+ant|new|male|female|baby),? ){0,3}"
)
_OWNER = r"(?:my|our|his|her|the|this|(?:(?<=have )|(?<=got )|(?<=see )|(?<=asking for )|^)an?)"
_SELF = (
    r"\b(?:i(?=')|i(?:m|ve|d)?|me|myself|my age|as someone|as a person)\b(?![./]\w)"
    r"|(?<![가-힣])(?:저[는도]|제가|나[는도]|내가|전|난|저|본인[은이]?|저한테|저에게|"
    r"저의)(?![가-힣])"
)
_PRONOUN = (
    r"\b(?:shes?|hes?|him|(?:her|his)(?: age)?)\b"
    r"|(?<![가-힣])(?:그분|그녀|그 사람|걔)(?:[은는이가도]|께서)?(?![가-힣])"
)
_KOREAN_ROLE = (
    r"(?:께서[는도]?|[이가은는도의께을를]|(?:한테|에게)[는도]?|"
    r"인데요?|입니다|이?[에예]요)?(?![가-힣])"
)
# A person who only gave or said something is not whom the sentence is about.
_KOREAN_GIVER = re.compile(
    r" (?:사다 ?|사 ?|보내 ?)?(?:준|주신|줘서|주셔서|추천|권[해했하유]|그러|말[하해했]|먹던|드시던|"
    r"때문|말로는|말이|걱정|없이|낳|키우|[둘셋넷]|계획|가지)"
)
_ONESELF = re.compile(r"(?i)\b(?:i'?m|i am|as) an? (?:(?!my |with |and )[\w/-]+ ){1,5}\w+$")
_KOREAN_NOT_SELF = re.compile(r"(?:\d|[년달주일칠기사전래마]|시간|개월|식사|식|조금) $")


@lru_cache(maxsize=32)
def _others(pack: Pack) -> list[tuple[str, re.Pattern[str]]]:
    def pattern(english: str, korean: str) -> re.Pattern[str]:
        return compiled(
            rf"(?:\b{_OWNER} {_DESCRIBED}|^|(?<=[,;] )|(?<='s )|(?<=\d)[mf] |(?<=male )|(?<=old ))"
            rf"(?:{english})\b(?!-)|(?<![가-힣])(?:{korean})분?{_KOREAN_ROLE}"
        )

    def words(patterns: list[str], korean: bool) -> str:
        return "|".join(p for p in patterns if bool(HANGUL.search(p)) == korean) or "(?!)"

    own = {label: (words(w, False), words(w, True)) for label, w in pack.people.others.items()}
    return [
        *((label, pattern(*both)) for label, both in (own | _RELATIONS).items()),
        ("child", compiled(rf"\b(?:my|our|(?<=have )an?|(?<=ing )an?) {_YEARS}")),
        (
            SOMEONE,
            compiled(r"(?<![가-힣])(?:[가-힣]{1,3} ?씨|어르신|아는 [분사]람?)(?:[이가은는]|께서)"),
        ),
    ]


def people_in(pack: Pack, text: str, things: list[Thing], other: str | None) -> list[Person]:
    """In order. A pronoun stands for the last person other than the asker, at first `other`."""
    people: list[Person] = []
    for person in sorted(_candidates(pack, text, things), key=lambda p: (p.start, -p.end)):
        last = people[-1] if people else None
        if last and person.start < last.end:
            continue
        if last and last.label and person.label and text[last.end : person.start] in ("'s ", " "):
            person = Person(f"{last.label}'s {person.label}", people.pop().start, person.end)
        elif person.label == "":
            person = Person(other or SOMEONE, person.start, person.end)
        other = person.label or other
        people.append(person)
    return people


def _candidates(pack: Pack, text: str, things: list[Thing]) -> Iterator[Person]:
    # After the name of a thing, a noun is a kind of person: the "X" people.
    kinds = {t.end + gap for t in things if not pack.slots[t.slot].single for gap in (0, 1)}
    for label, pattern in _others(pack):
        for match in pattern.finditer(text):
            korean = HANGUL.match(match[0])
            if korean and (match.start() in kinds or _KOREAN_GIVER.match(text, match.end())):
                continue
            if _ONESELF.search(text, max(0, match.start() - 40), match.end()):
                continue
            if not (
                korean and any(t.start <= match.start() < match.end() <= t.end for t in things)
            ):
                yield Person(label, *match.span())
    for match in compiled(_SELF).finditer(text):
        if match[0] != "전" or not _KOREAN_NOT_SELF.search(text[: match.start()][-4:]):
            yield Person(None, *match.span())
    yield from (Person("", *match.span()) for match in compiled(_PRONOUN).finditer(text))


# "I" as the one who asks or helps, and "me" as the one who is told.
_ONLY_ASKS = re.compile(
    r"(?:'m|'d| am| was| would)?(?: just| really| also)? (?:wonder|(?:want|need|like)\w* to "
    r"(?:know|ask|check|give)|ask|have a (?:\w+ )?question|worr|concerned|g[ai]v|read|heard|think|"
    r"know|do\b(?! not)|watch|look|tell|call|help|car(?:e|ing) for|be worried|"
    r"bring|(?:take|get|put|start) (?:him|her)\b)",
    re.IGNORECASE,
)
_ASKED_OF = re.compile(
    r"\b(?:can|could|should|may|must|do|does|will|would|am|is|for|if|give) $", re.IGNORECASE
)
_TOLD = re.compile(r"\b(?:tell|show|give|let|help|told|asked|remind|to) $", re.IGNORECASE)
_KOREAN_ONLY_ASKS = re.compile(
    r" (?:[가-힣]+ ){0,3}?(?:궁금|걱정|드[려리]|먹[여이]|챙[겨기]|돌보|모시|뭘 해|어떻게 해)"
)
_PASSES_ON = re.compile(
    r" (?:just |also )?(?:recommend|suggest|bought|offered|mentioned|(?:gave|got|told|sent) me)"
    r"|(?<=[이가서]) (?:[가-힣]+ ){0,2}(?:추천|권[해했하유]|사 ?[왔와다]|줬|주셨)",
    re.IGNORECASE,
)


def asked_about(text: str, people: list[Person], things: list[Thing]) -> list[tuple[bool, Person]]:
    """The people whom a question may be about, each with whether it plainly asks of them."""
    owned = re.finditer(r"(?i)\bmy\b|(?<![가-힣])[제내] (?=[가-힣])", text)
    owners = [
        Person(None, *my.span())
        for my in owned
        if not any(p.start - 3 <= my.start() < p.end for p in people)
        and any(0 <= thing.start - my.end() <= 1 for thing in things)
    ]
    found = []
    for person in sorted([*people, *owners], key=lambda p: p.start):
        before, after = text[: person.start][-12:], text[person.end : person.end + 40]
        if _PASSES_ON.match(text, person.end) and person.label:
            continue
        told = text[person.start : person.end].lower() == "me" and _TOLD.search(before)
        if person.label or not (told or _ONLY_ASKS.match(after) or _KOREAN_ONLY_ASKS.match(after)):
            found.append((bool(_ASKED_OF.search(before)), person))
    return found
