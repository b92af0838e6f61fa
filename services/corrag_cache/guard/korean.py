"""Reads a Korean question from its morphemes. Each counts unless it is known to say nothing."""

import re
from collections.abc import Iterator

from corrag.messages.cache import Morpheme
from corrag_cache.guard.figures import is_year, unit_name
from corrag_cache.guard.gist import ACTOR, OBJECT, SUBJECT, TOPIC, Gist, Sort, Term
from corrag_cache.guard.korean_frames import unframed

TRAIT = "korean"

_SAME = {"드시": "먹", "잡수시": "먹", "계시": "있", "주무시": "자", "뭐": "무엇", "무어": "무엇"}
_SAME |= {"거": "것", "저": "나", "제": "나", "내": "나", "저희": "우리", "제일": "가장"}
_SAME |= {"같이": "함께", "아도": "어도", "여도": "어도", "아야": "어야", "여야": "어야"}
_SAME |= {"으면": "면", "으려면": "려면", "아서": "어서", "아": "어", "았": "었", "였": "었"}
_SAME |= {"으로": "로", "한테": "에게", "께": "에게", "으면서": "면서", "으세요": "세요"}
_SAME |= dict.fromkeys(("과", "랑", "이랑", "하고"), "와")
_MODIFYING = {"은": "ᆫ", "을": "ᆯ"}
_ROLES = {"JKS": SUBJECT, "JKC": SUBJECT, "JKO": OBJECT}
_GROUPS = frozenset("성인 소아 노인 어린이".split())
_FREE = _GROUPS | frozenset("하루 매일 언제 어떻게 왜 어디 얼마나 함께 보통 꼭".split())
_FIXED = frozenset("안 못 또는 및 혹은 그리고 아니면 대신 말고 제외 외 더 덜 가장 모든".split())
_TIMES = frozenset("전 후 뒤 중 때 시 이전 이후 이내 식전 식후 공복 경우 동안".split())
"""Each ends its phrase, with or without 에."""
_PERSON = re.compile(r".+[자인원사주님족모생객관]|나|우리|아이|아기|남편|아내|임산부|임신부|친구")
_MUTUAL = frozenset(
    """유발 억제 촉진 방해 포함 대체 예방 초래 차단 일으키 시키 막 높이 낮추 고소 고발 인수 고용
    해고 평가 승인 감독 감사 조사 보증 공격 호출 지원 관리 소유 이기""".split()
)
"""Verbs whose subject and object are things of one kind."""
_NEVER_REVERSED = frozenset(f"{stem}/V" for stem in "먹 마시 되 있 없 걸리 받 내 쓰 가 오".split())
"""Verbs that nobody would take the wrong way round for lack of a particle."""


def read(text: str, morphemes: list[Morpheme]) -> Gist:
    line = unframed("".join(f"{form}/{tag} " for form, tag in _normal(text, morphemes)))
    pairs = [(form, tag) for form, _, tag in (one.rpartition("/") for one in line.split())]
    terms = _with_actors(_settled(_terms(pairs)), pairs)
    said = [form for form, tag in pairs if tag[0] not in "JE" and tag != "VCP"]
    return Gist(terms, frozenset({TRAIT}), " ".join(said))


def _normal(text: str, morphemes: list[Morpheme]) -> Iterator[tuple[str, str]]:
    for at, (form, tag, start, end) in enumerate(morphemes):
        tag, following = tag.partition("-")[0], morphemes[at + 1 : at + 2]
        joined = next((one for one in following if one.start == end), Morpheme("", " ", 0, 0))
        if tag[0] == "J" and joined.tag[0] == "N" and len(joined.form) == 1:
            yield text[start:end], "NNG"  # a syllable of an unknown name
        elif form == "잘" and joined.form == "못":
            yield "잘-", tag
        elif form == "이" and tag == "XSN" and joined.form == "랑":
            continue
        elif tag[0] in "EJV" or tag in ("NP", "NNB", "MAG", "IC"):
            form = _MODIFYING.get(form, form) if tag == "ETM" else _SAME.get(form, form)
            yield form, "NP" if form == "무엇" else tag
        else:
            yield from ((word.lower() if word == "A" else word, tag) for word in form.split())


def _terms(pairs: list[tuple[str, str]]) -> list[Term]:
    terms: list[Term] = []
    phrase, ended = 0, True
    for form, tag in pairs:
        if terms and tag[0] == "J":
            terms[-1], ended = _with_particle(terms[-1], form, tag), True
        elif not ended and terms[-1].key[-1].isdigit() and (unit := _unit(form, tag)):
            terms[-1] = terms[-1]._replace(key=terms[-1].key + unit)
        else:
            sort = _sort(form, tag)
            alone = sort in ("fixed", "free")
            phrase += ended or alone
            terms.append(Term(f"{form}/{tag[0]}" if tag[0] in "EV" else form, sort, "", phrase))
            ended = alone or form in _TIMES
    return terms


def _unit(form: str, tag: str) -> str | None:
    return unit_name(form) or (form if tag == "NNB" or (tag, len(form)) == ("NNG", 1) else None)


def _with_particle(term: Term, form: str, tag: str) -> Term:
    role = TOPIC if form in ("은", "는", "ᆫ", "이란", "란") else _ROLES.get(tag, form)
    if (term.key, role) == ("누구", SUBJECT):
        term = term._replace(key="누가")  # a bare 누구 is an object
    if role in (TOPIC, "의") and term.role:
        return term
    return term._replace(role=term.role + role, sort="fixed" if tag == "JC" else term.sort)


def _sort(form: str, tag: str) -> Sort:
    if form in _FREE:
        return "free"
    if form in _FIXED or tag[0] in "EV" or tag in ("XSV", "XSA") or not form[0].isalnum():
        return "fixed"
    return "number" if form[0].isdigit() else "word"


def _settled(terms: list[Term]) -> list[Term]:
    """A time may do without 에, and a term is free only if it could belong to nothing else."""
    figures = sum(term.sort == "number" for term in terms)
    people = sum(term.key in _GROUPS or bool(_PERSON.fullmatch(term.key)) for term in terms)

    def settle(term: Term) -> Term:
        timed = term.key in _TIMES or term.key == "하루" or is_year(term.key)
        if timed and term.role in ("", "의", TOPIC):
            term = term._replace(role="에")
        if term.sort == "free" and (figures > 1 or (people > 1 and term.key in _GROUPS)):
            return term._replace(sort="word")
        return term

    return list(map(settle, terms))


def _with_actors(terms: list[Term], pairs: list[tuple[str, str]]) -> list[Term]:
    """Where no object is named, 임차인이 and 임차인은 act, but a bare 임차인 may be acted on."""
    acts = any(tag in ("VV", "XSV") and f"{form}/V" not in _NEVER_REVERSED for form, tag in pairs)
    tags = " ".join(tag for _, tag in pairs)
    relative = bool(re.search("JKS (?:NNG )?VV (?:EP )?ETM NN[GP]", tags))  # 사자가 먹는 동물
    if not (acts or relative) or any(term.role == OBJECT for term in terms):
        return terms
    names = {form for form, tag in pairs if tag in ("NNP", "SL")}
    mutual = relative or any(form in _MUTUAL for form, _ in pairs)

    def is_actor(term: Term) -> bool:
        if _PERSON.fullmatch(term.key):
            return term.role in (SUBJECT, TOPIC)
        return (mutual or term.key in names) and term.role == SUBJECT and term.key != "누가"

    return [term._replace(role=ACTOR) if is_actor(term) else term for term in terms]
