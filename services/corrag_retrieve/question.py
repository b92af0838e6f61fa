"""Reads a question: its parts, without the chatter, and what kind of thing each asks for."""

import re
from dataclasses import dataclass, replace

from corrag.messages import Wanted
from corrag.text.asking import VERB, WH, asks
from corrag.text.chatter import without_chatter
from corrag.text.language import language_of
from corrag.text.qualifiers import GROUPS, qualifiers
from corrag.text.sentences import sentences
from corrag.text.vocabulary import rarity
from corrag_retrieve.analysis import Analyzer, Term
from corrag_retrieve.intents import Intent, intent_of
from corrag_retrieve.subjects import filled_in, for_each_subject

_MOST_PARTS, _MOST_BORROWED, _MOST_TERMS = 4, 8, 60
_TELLING = 0.45
"""A word of the surrounding talk joins the search if it is at least this rare."""

_NEXT_PART = re.compile(
    rf"(?<!^when)(?<!^where)(?<!^how)(?<!^why)(?<!^who),? and (?={WH} (?:\w+ ){{0,2}}{VERB})"
    r"|,? and (?=who [a-z]+ (?:it|them)\b)|,? and (?=who [a-z]+(?:s|ed) )"
    r"|(?:(?<=얼마이[고며])|(?<=얼마고)|(?<=뭐고)|(?<=(?:무엇|누구|언제|어디)이[고며])),? ",
    re.I,
)
_MEASURED = (
    "dose doses dosage dosing price cost amount maximum minimum max limit percentage temperature "
    "torque salary fee allowance sales revenue share"
)
_KOREAN_MEASURED = (
    "[용여중급]량|가격|비용|단가|금액|한도|온도|비율|점유율"
    "|길이|높이|무게|속도|규모|기간|인원|[ 객자표]수"
)
_KINDS: tuple[tuple[Wanted, str], ...] = (
    (
        "date",
        r"^when (?:was|were|did)\b|\b(?:what|which) (?:year|date|month)\b|언제"
        r"|몇 ?(?:년도|년에|월|세기)"
        r"|(?:년도|연도|날짜|[ 한된]해|[ 한된]날|시기|시점|[가-힣]일자?)[은는]\W*$",
    ),
    (
        "figure",
        r"\bhow (?:much|many|long|often|old|high|tall|far|large|big|heavy|fast)\b|몇|얼마|며칠"
        rf"|^(?!(?:{VERB}|why|who))[^?:]*\b(?:{'|'.join(_MEASURED.split())})\b(?![^?]*:)"
        rf"|(?:{_KOREAN_MEASURED})"
        r"(?:[은는이가을를]?\W*$|[은는이가] 어떻게)",
    ),
    ("person", r"^who\b(?! is at)|누구|누가|(?:사람|인물)(?:의 이름)?[은는]\W*$"),
    (
        "place",
        r"^where\b|어디|어느 (?:나라|곳|도시|지역)|(?:곳|장소|나라|도시|지역|출생지)[은는]\W*$",
    ),
    ("yes_or_no", rf"(?:^|[:.-] ?){VERB}|^(?!.*\b{WH})[ -~]*\?$"),
)
# Words that only say what kind of answer is wanted, and that an answer does not repeat.
_PLACEHOLDER = re.compile(
    r"(?<=how )\w+|\b(?:need|needs|get|gets|happens?|called|known|people|someone|kind|sort)\b"
    r"|\b(?:something|anything)\b|(?<=have to )give\b|(?<=can I )spend\b|(?<=can I take )\d"
    r"|(?<!what )(?<!the )\bcause(?= (?!of)\w)|\bmake(?= (?:me|you)\b)|(?<=me )feel\b"
    r"|며칠|방법(?=[은는]\W*$)"
    r"|(?:사람|인물|곳|장소|년도|연도|날짜|시기|해|날|명칭)(?=(?:의 이름)?[은는](?:\W*$"
    r"| 무엇| 누구| 언제| 어디))",
    re.I,
)


@dataclass(frozen=True)
class Part:
    asked: str
    """As the user wrote it."""
    text: str
    """With the words that it leans on from the rest of the question."""
    about: str
    """The text whose qualifiers hold for it: "my son is six" may be a sentence of its own."""
    terms: tuple[Term, ...]
    wanted: Wanted
    intent: Intent | None
    intent_keys: frozenset[str]
    """The terms that word the intent."""


def read_question(question: str, analyzer: Analyzer, bare: bool = False) -> list[Part]:
    """With `bare`, a part that names its own subject takes no word from the talk around it."""
    said = [plain for one in sentences(question) if (plain := without_chatter(one))] or [question]
    asking = [one for one in said if asks(one)]
    talk = " ".join(one for one in said if asking and one not in asking)
    pieces = [piece for one in asking or [" ".join(said)] for piece in _split(one)]
    pieces = [piece for piece in pieces if analyzer.words(piece)] or [" ".join(said)]
    pieces = [filled_in(piece, pieces[:at], analyzer) for at, piece in enumerate(pieces)]
    pieces = [
        one
        for piece in pieces[: 2 * _MOST_PARTS]
        for one in (for_each_subject(piece, analyzer) if _wanted(piece) == "figure" else [piece])
    ] + pieces[2 * _MOST_PARTS :]
    if len(pieces) > _MOST_PARTS:
        pieces[_MOST_PARTS - 1 :] = [" ".join(pieces[_MOST_PARTS - 1 :])]
    parts: list[Part] = []
    for piece in pieces:
        leans = _leans_back(piece, analyzer)
        context = f"{talk} {pieces[0]}" if parts and leans else talk
        parts.append(_part(piece, context, analyzer, borrow=leans or not bare))
    return parts


def whole_question(question: str, analyzer: Analyzer) -> Part:
    return _part(question, "", analyzer, borrow=False)


def _part(piece: str, context: str, analyzer: Analyzer, borrow: bool) -> Part:
    own = {one.key for one in analyzer.words(piece)}
    borrowed = [one.text for one in analyzer.words(context) if _tells(one) and one.key not in own]
    lead = "".join(f"{word} " for word in list(dict.fromkeys(borrowed))[-_MOST_BORROWED:] if borrow)
    text = lead + piece
    # A group carries over from the talk. A period or a bound does not.
    groups = [one.words for one in qualifiers(context) if one.special]
    stated = any(one.facet in GROUPS for one in qualifiers(piece))
    intent, (start, end) = intent_of(piece) or (None, (0, 0))
    terms = _content(text, analyzer)
    return Part(
        asked=piece,
        text=text,
        about=piece if stated else ", ".join([piece, *groups]),
        terms=terms,
        wanted=_wanted(piece),
        intent=intent,
        intent_keys=frozenset(one.key for one in terms if start <= one.start - len(lead) < end),
    )


def _wanted(piece: str) -> Wanted:
    return next((kind for kind, cue in _KINDS if re.search(cue, piece, re.I)), "other")


def _content(text: str, analyzer: Analyzer) -> tuple[Term, ...]:
    placeholders = {match.start() for match in _PLACEHOLDER.finditer(text)}
    terms = [term for term in analyzer.words(text) if term.start not in placeholders]
    latin = [term for term in terms if term.text.isascii() and term.kind != "number"]
    if len(latin) > 3 and all(term.text[0].isupper() for term in latin):  # capitals mean nothing
        terms = [replace(term, kind="word") if term in latin else term for term in terms]
    return (tuple(terms) or analyzer.words(text))[-_MOST_TERMS:]


def _tells(term: Term) -> bool:
    return term.kind not in ("number", "verb") and rarity(term.text) >= _TELLING


def _leans_back(piece: str, analyzer: Analyzer) -> bool:
    pronoun = re.search(r"\b(?:it|its|they|their|them|he|she|his|her)\b|그것|\b그 ", piece, re.I)
    return bool(pronoun) or not any(map(_tells, analyzer.words(piece)))


def _split(sentence: str) -> list[str]:
    joined = re.match(WH, sentence, re.I) or language_of(sentence) == "ko"
    return _NEXT_PART.split(sentence) if joined else [sentence]
