"""The shapes of a question that may take several documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from corrag.text.asking import VERB, WH
from corrag.text.vocabulary import is_frame
from corrag_retrieve.analysis import Term
from corrag_retrieve.hops.kinds import bears_a_name
from corrag_retrieve.hops.names import end_of

_HEAD = r"\b(?:[Tt]he|[Aa]n?) (?:(?!(?:the|an?|of) )[\w'-]+,? ){1,4}?"
_CLAUSE = re.compile(
    rf"{_HEAD}(?:(?:(?:in|of|for|to|on|at|by|from|with) )?(?:which|whom)|that|who|whose|where)\b"
)
_PHRASE = re.compile(
    rf"{_HEAD}(?=responsible for|in charge of|behind |\w+(?:ed|en) (?:by|in|on|after|for)\b"
    r"|\w+ing (?:the|an?) )"
    r"|\b[Tt]he (?:[a-z-]+ ){1,2}of (?=the |[A-Z\"])"
    r"|(?:\b[Tt]he (?:[\w-]+ ){1,2}|\b(?:[A-Z][\w-]* ){0,3})(?<![\w-])"
    r"(?!(?i:what|who|it|that|there|where|how|let)')[\w-]+'s \w+"
)
_WH = re.compile(rf"\b{WH}|\bwhom\b", re.I)
_IDENTIFIES = re.compile(r"(?:what|who|which)(?: is| are| was| were|'s) $", re.I)
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|do|does|did) $")
_WANTS_A_NAME = re.compile(rf"\b(?:which|whom?)\b|\bwhat (?!{VERB})|어[느떤디]|누[구가]", re.I)
_PRONOUN = re.compile(r"\b(?:its?|the[ym]|their|s?he|him|his|her)\b|\b(?:그|해당) |그곳", re.I)
_PLURAL = re.compile(r"[^su]s$")
_ASKS_ITS_NAME = frozenset({"제목", "명칭", "곡명", "성명"})
_KOREAN_WORD = re.compile(r"\S+(?= ((?:[가-힣]+ )??[가-힣]+?)(?:의|[이가은는을를]|에서?) )")
_MODIFIES = re.compile(r"(?:[하되있]는|.[한된던]|의|담당|소속|납품|공급)$")
_ROLE = re.compile(r"(?:\S+ )?(?:책임자|담당자|관리자|소유자|팀장|대표)")
"""One that follows its noun with no particle between: "프로젝트 책임자"."""
_WHICH = re.compile(r"어[떤느떠]|무슨")
_FINAL_N = 4
"""The place of ㄴ among the 28 finals of a syllable. A verb before a noun ends in it."""


@dataclass(frozen=True)
class Nesting:
    """ "Who manages the team that owns billing?" describes one thing, to ask about it."""

    start: int
    end: int
    """Of the words that open the description, or in Korean close it: "the team that"."""
    focus: frozenset[str]
    """The keys of what is asked about it."""
    origin: frozenset[str] = frozenset()
    """The keys of the thing that the description starts from: "billing"."""
    firm: bool = True
    """Whether the wording alone shows two hops. "The budget of the team" may well be one."""


def nesting_of(text: str, terms: Sequence[Term]) -> Nesting | None:
    return _korean(text, terms) or _english(text, terms)


def asks_of_answer(first: str, second: str) -> bool:
    """As "Who manages it?" does after "Which team owns search?"."""
    return bool(_WANTS_A_NAME.search(first) and _PRONOUN.search(second))


def _english(text: str, terms: Sequence[Term]) -> Nesting | None:
    for cue in sorted([*_CLAUSE.finditer(text), *_PHRASE.finditer(text)], key=re.Match.start):
        if focus := _focus(text, terms, cue):
            end = cue.start() + len(cue[0].rstrip())
            origin = _keys(_origin(text, terms, cue, focus))
            return Nesting(cue.start(), end, _keys(focus), origin, _picks_one_out(terms, cue))
    return None


def _picks_one_out(terms: Sequence[Term], cue: re.Match[str]) -> bool:
    """Unlike "the expenses that exceed…" and "a customer who…", which state a rule's cases."""
    head = next((one.text for one in reversed(terms) if one.start < cue.end()), "")
    if cue[0].lower().startswith(("a ", "an ")):
        return any(one.kind == "name" for one in terms)
    relational = cue[0].endswith(" of ") or "'s " in cue[0]
    return bears_a_name(head) or not (relational or _PLURAL.search(head))


def _origin(
    text: str, terms: Sequence[Term], cue: re.Match[str], focus: Sequence[Term]
) -> list[Term]:
    """The last phrase of the description, without a verb on either side of it."""
    rest = [term for term in terms if term.start > cue.end() + 1 and term not in focus]
    phrase = _phrases(text, rest)[-1]
    trailing_verb = _AUXILIARY.search(text, 0, cue.start()) and terms[-1] not in focus
    return phrase[:-1] if trailing_verb and phrase[1:] else phrase


def _phrases(text: str, terms: Sequence[Term]) -> list[list[Term]]:
    """Runs of terms with no other word between them."""
    runs = [list(terms[:1])]
    for before, term in pairwise(terms):
        if text[end_of(before) : term.start].strip(" -"):
            runs.append([])
        runs[-1].append(term)
    return runs


def _focus(text: str, terms: Sequence[Term], cue: re.Match[str]) -> Sequence[Term]:
    """Nothing where the thing described is itself the answer: "Who is the man that…?"."""
    if _IDENTIFIES.search(text, 0, cue.start()):
        return terms[-1:] if text.startswith("'s ", cue.end()) else ()
    if _WH.search(text, 0, cue.start()):
        return [term for term in terms if term.start < cue.start()] or terms[-1:]
    if later := list(_WH.finditer(text, cue.end())):  # "… is based in what city?"
        return terms[max(sum(term.start < later[-1].start() for term in terms) - 1, 0) :]
    return terms[-1:] if cue.re is _CLAUSE and cue[0][:3].lower() == "the" else ()


def _korean(text: str, terms: Sequence[Term]) -> Nesting | None:
    """Nearly any Korean question has a clause before a noun, so the noun decides."""
    for word in reversed(list(_KOREAN_WORD.finditer(text))):
        if not bears_a_name(word[1]) or _WHICH.search(text, word.start(), word.end(1)):
            continue
        verb = any(one.kind == "verb" and word.start() <= one.start < word.end() for one in terms)
        modifies = verb and (ord(word[0][-1]) - ord("가")) % 28 == _FINAL_N
        focus = [term for term in terms if end_of(term) > word.end(1)]
        linked = bool(modifies or _MODIFIES.search(word[0]))
        if _keys(focus) - _ASKS_ITS_NAME and (linked or _ROLE.fullmatch(word[1])):
            before = [one for one in terms if one.start < word.start() and one.kind != "verb"]
            origin, firm = _phrases(text, before)[0], linked or "어디" in text
            return Nesting(word.start(), word.end(1), _keys(focus), _keys(origin), firm)
    return None


def _keys(terms: Sequence[Term]) -> frozenset[str]:
    return frozenset(term.key for term in terms if not is_frame(term.text))
