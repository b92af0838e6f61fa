"""The things in a question that a follow-up can swap: names, figures, labels and groups."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from corrag.packs import Pack
from corrag.text.qualifiers import qualifiers
from corrag.text.quantities import quantities
from corrag.text.vocabulary import is_frame, is_korean, rarity

_RARE = 0.52
_WORD = re.compile(r"[A-Za-z][A-Za-z&-]*|[가-힣]+")
_PARTICLE = re.compile(
    r"(?<=.)(?:에서는|에게는|한테는|이라면|으로는|에서|에게|한테|으로|에는|이랑|하고|라면|이면|[은는을를의에])요?$"
    r"|(?<=..)[이가와과도랑]$"
)
_KOREAN_VERB = re.compile(r"(?:요|까|니다|죠|줘|[하되있없]\w*|[어아여해][도서야]|[으]?면|는데|게)$")
_FUNCTION_WORDS = frozenset(
    """a about after also am an and any are as at be been before but by can could did do does
    during else for from get gets had has have he her him his how i if in instead into is it its
    many may me more much must my need not of often on one ones or other our over per same she
    should so some tell than that the their them then there these they this those to under us was
    we were what when where which while who why will with would you your s
    그 그거 그것 이 이거 저 제 내 나 좀 더 또 뭐 뭔 무엇 무슨 어떤 어느 어디 언제 얼마 얼마나 몇
    왜 누구 누가 같이 함께 것 거 건 수 때 중 경우""".split()
)
_ASPECT = re.compile(
    r"(?:side|effects?|risks?|interactions?|warnings?|precautions?|symptoms?|causes?|treatments?"
    r"|alternatives?|benefits?|exceptions?|conditions?|requirements?|storage|uses|costs?|prices?"
    r"|growth|rank|ranking|share|revenue|sales|성장률|점유율|순위|매출|매출액|규모"
    r"|common|main|safe|부작용|주의|주의사항|주의할|점|사항|상호작용|효능|효과|증상|원인|치료|치료법"
    r"|보관|보관법|방법|복용법|용법|예외|조건|금기|종류|장점|단점)",
    re.I,
)
_LABEL = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z\d]{1,3}(?P<suffix>형|종|등급|급|호|분기)"
    r"|(?P<prefix>(?i:type|class|grade|model|plan|tier|phase|stage|level|vitamin)) [A-Z\d]\w*"
    r"|(?P<letters>[A-Z]{1,5})-?\d[A-Za-z\d]*)"
)
_CAPITALISED = re.compile(r"[A-Z][A-Za-z&-]*(?: [A-Z][A-Za-z&-]*)*")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d,]|\.\d| ?(?:mg|mm|kg|원|%))")


@dataclass(frozen=True)
class Piece:
    kind: str
    """Two pieces of one kind can stand in for each other."""
    start: int
    end: int
    text: str

    @property
    def names(self) -> bool:
        return self.kind == "name" or self.kind.startswith("slot:")


def pieces(pack: Pack, text: str) -> list[Piece]:
    """In order. Where two readings overlap, the more telling one wins."""
    found: list[Piece] = []
    for kind, start, end in _readings(pack, text):
        if all(end <= one.start or one.end <= start for one in found):
            found.append(Piece(kind, start, end, text[start:end]))
    return sorted(found, key=lambda one: one.start)


def other_words(text: str, taken: list[Piece]) -> list[Piece]:
    """The content words outside these pieces, without their particles."""
    free = list(text)
    for one in taken:  # a particle goes with the piece before it
        tail = re.match(r"[가-힣]*", text[one.end :])
        end = one.end + (tail.end() if tail else 0)
        free[one.start : end] = " " * (end - one.start)
    return list(_words("".join(free)))


def is_aspect(word: str) -> bool:
    """Whether a word asks for a side of something, as "price" does, and is no topic itself."""
    return is_frame(word) or bool(_ASPECT.fullmatch(word))


def _words(text: str) -> Iterator[Piece]:
    for match in _WORD.finditer(text):
        word = match[0] if match[0] in _FUNCTION_WORDS else _PARTICLE.sub("", match[0])
        if word.lower() not in _FUNCTION_WORDS and not _KOREAN_VERB.search(word):
            yield Piece("word", match.start(), match.start() + len(word), word)


def _readings(pack: Pack, text: str) -> Iterator[tuple[str, int, int]]:
    for one in qualifiers(text):
        if one.words and (start := text.find(one.words)) >= 0:
            yield one.facet, start, start + len(one.words)
    for mention in pack.mentions(text):
        yield f"slot:{mention.slot}", mention.start, mention.end
    for label in _LABEL.finditer(text):
        yield f"label:{label[label.lastgroup or 0].lower()}", *label.span()
    for year in _YEAR.finditer(text):
        yield "year", *year.span()
    for figure in (one for one in quantities(text) if not one.loose):
        yield f"figure:{figure.dimension or ''}", figure.start, figure.end
    for start, end in _names(text):
        yield "name", start, end


def _names(text: str) -> Iterator[tuple[int, int]]:
    words = [one for one in _words(text) if not is_aspect(one.text)]
    for run in _CAPITALISED.finditer(text if not text.isupper() else ""):
        inside = [one for one in words if run.start() <= one.start < run.end()]
        opens = not re.search(r"[^.?!\s]\s*$", text[: run.start()][-20:])
        if inside and (not opens or len(inside) > 1 or inside[0].start > run.start()):
            yield inside[0].start, run.end()
    for word in words:
        inflected = not is_korean(word.text) and word.text.endswith(("ed", "ly"))
        if len(word.text) > 1 and not inflected and rarity(word.text) >= _RARE:
            yield word.start, word.end
