"""Whether a sentence's grammar joins a subject and a value by a relation. In doubt, it does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from corrag.text.stemming import english_stem

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\W_]+|[,;]")
_BE = frozenset("is are was were".split())
_FILLERS = _BE.union("has have had been a an the also now still later first main major".split())
_RELATIVES = frozenset("which who that whose whom where".split())
_PREPOSITIONS = frozenset("of by in on at to for from with against into as near than".split())
_BREAKS = frozenset(
    "; while whereas but after before because said says former formerly previously once".split()
)
_JOINTS = frozenset(["and", ","])
_ASIDE = re.compile(r"\([^()]*\)")
_APPOSITION = re.compile(r"^\s*,[^,]*,")
_ANY_PREPOSITION = "|".join(sorted(_PREPOSITIONS))
_NO_SUBJECT = re.compile(rf"\b(?:(?:{_ANY_PREPOSITION})(?: the)?|(?!(?:The|An?) )[A-Z]\w*) $")
_NAME_GOES_ON = re.compile(r"['’]s\b| [A-Z]")
_ITEM_ENDS = re.compile(rf"\s*(?:[^\w\s]|$|(?:and|{_ANY_PREPOSITION})\b)")

_KOREAN_TAIL = re.compile(r"(?<=[가-힣]{2})(?:[하했한함되됐된됨합입][가-힣]*|이다|[은는이가을를])$")
_PASSIVE = re.compile(r"[되됐된됨]|당[하했한]")
_SUBJECT_MARK = re.compile(r"[은는이가]$")
_CLAUSE_END = re.compile(r"(?:[하했되됐이있]고|며|[해면]서|지만|[하되]여|[한된인던]),?$")


@dataclass(frozen=True)
class Frame:
    """A sentence without its subject and its value."""

    before: str
    between: str
    after: str
    named: bool
    """The value is a name, and no date or quantity."""


def joins(relation: str, frame: Frame) -> bool:
    return (_in_english if relation.isascii() else _in_korean)(relation, frame)


def _in_english(relation: str, frame: Frame) -> bool:
    if _NO_SUBJECT.search(frame.before) or (frame.named and _NAME_GOES_ON.match(frame.after)):
        return False
    words = _TOKEN.findall(_APPOSITION.sub(" ", _ASIDE.sub(" ", frame.between)))
    said = [english_stem(one) for one in _WORD.findall(relation.lower()) if one not in _FILLERS]
    if not said:
        return bool(words) and _FILLERS.issuperset(words)
    stems = [english_stem(one.lower()) for one in words]
    end = 1 + _last(stems, said[-1])
    start = _last(stems[:end], said[0])
    if start < 0 or not set(said) <= set(stems[start:end]):
        return False
    inner = (_JOINTS | _RELATIVES).intersection(words[start:end]).difference(said)
    if inner or _BREAKS.intersection(words).difference(relation.lower().split()):
        return False
    return _has_subject(words[:start], frame) and _has_value(words[end:], frame)


def _has_subject(lead: list[str], frame: Frame) -> bool:
    """`lead` stands between the subject and the relation."""
    bare = [one for one in lead if one not in _FILLERS]
    if bare in ([], ["s"]) or (
        len(bare) < 3 and bare[-1] in _RELATIVES and bare[0] in (",", bare[-1])
    ):
        return True
    if bare == [","]:  # "Acme, founded in 1990", but not "Acme, which bought Bolt, owns"
        return "," not in frame.before
    if bare[-1] == "and":  # "Acme makes pumps and owns"
        return lead[0].islower() and lead[0] != "s" and _RELATIVES.isdisjoint(bare)
    described = bare[:-1] if bare[-1] in _RELATIVES else bare  # "Acme is a Korean firm based in"
    return lead[0] in _BE and (_PREPOSITIONS | _RELATIVES | {"s"}).isdisjoint(described)


def _has_value(tail: list[str], frame: Frame) -> bool:
    """`tail` stands between the relation and the value: words that describe it, or a list."""
    bare = [one for one in tail if one not in _FILLERS]
    if bare in (["in"], ["on"], ["at"], ["with"]) or (bare == ["of"] and not frame.named):
        return True
    if (_PREPOSITIONS | _RELATIVES | {"s"}).intersection(bare):
        return False
    return _JOINTS.isdisjoint(bare) or (bare[-1] in _JOINTS and bool(_ITEM_ENDS.match(frame.after)))


def _last(words: Sequence[str], word: str) -> int:
    return max((at for at, one in enumerate(words) if one == word), default=-1)


def _in_korean(relation: str, frame: Frame) -> bool:
    """The verb follows the object, and only the particles tell who does what."""
    roots = [_KOREAN_TAIL.sub("", one) for one in _WORD.findall(relation)]
    own, *middle = _ASIDE.sub("", frame.between).split(" ")
    particle, *rest = _ASIDE.sub("", frame.after).split(" ")
    others = [one for one in middle if one and not any(root in one for root in roots)]
    if own not in tuple("은는이가도의") or any(map(_SUBJECT_MARK.search, others)):
        return False
    if not all(root in frame.between + frame.after for root in roots):
        return False
    if (at := _holding(middle, roots[-1])) is not None:  # "한빛의 본사는 서울이다"
        named_here = own != "의" or set(middle[:at]).intersection(others) <= {"주요"}
        return named_here and not any(map(_CLAUSE_END.search, middle[at:]))
    if own == "의" or particle in tuple("은는이가의") or (at := _holding(rest, roots[-1])) is None:
        return False
    by_agent = frame.named and particle in ("에", "에게")
    same_voice = bool(_PASSIVE.search(relation)) == bool(_PASSIVE.search(rest[at]))
    return (same_voice or not by_agent) and not any(map(_CLAUSE_END.search, rest[:at]))


def _holding(words: Sequence[str], root: str) -> int | None:
    return next((at for at, one in enumerate(words) if root in one), None)
