"""The words of a relation or a question, without their particles and endings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from corrag.graph.names import name_key

PREPOSITIONS = frozenset("of by in on at to for from with against into as near about".split())
BE = frozenset("is are was were be been what's who's where's whats".split())
HAVE = frozenset("has have had".split())
DO = frozenset("do does did".split())
WHEN = frozenset("when year date 언제 연도 년도 날짜".split())
ASKING = WHEN.union(
    "what which who whom whose where 누구 누가 무엇 뭐 무슨 어떤 어느 어디 얼마 몇".split()
)
GRAMMAR = (PREPOSITIONS | BE | HAVE | DO | ASKING).union(
    "a an the its that there any all please me us you can could know".split()
)
FRAME = frozenset(
    """company companies brand brands firm firms business businesses organization organizations
    name names main major key number 회사 기업 업체 브랜드 이름 목록 주요 곳 사람""".split()
)
"""They only say what kind of thing is meant, unless they are all that is said."""

PARTICLE = re.compile(
    r"(?<=\S)(?:에서는|에서|에게|한테|에는|으로|이랑|하고|와의|과의|와는|과는|[은는이가을를의와과도에로랑])$"
)
_WORD = re.compile(r"(?:[^\s,;:?!\"“”‘()\[\]>/]|(?<=\d)[,:/](?=\d))+")
_ASKING = re.compile(r"(누구|누가|무엇|뭐|어디|언제|얼마|몇)[가-힣]{0,4}")
_POLITE = re.compile(r"(?:알려|보여|말해|있|뭔|궁금)[가-힣]*|좀|줘|주세요|모두|전부")
_VERB_ENDING = re.compile(
    r"(?<=[가-힣]{2})([하했한해합함되됐된돼됩됨])"
    r"(?:[었였]?(?:는|다|나요?|니[까다]?|어요?|요|고|지|는[가지]|습니[까다]))?$"
)
_COPULA = re.compile(r"(?<=\S)(?:인가요?|입니[까다]|이[야다]|이에요|예요|인지)$|(?<=\S\S)야$")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:[eo]r(?:s|ed)?|e[ds]?|(?<!s)s)$")
_DOUBLED = re.compile(r"([a-z])\1$")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower case, and without its particle."""
    particle: str = ""
    voice: str = ""
    """For a Korean verb: `active` or `passive`."""

    @property
    def root(self) -> str:
        """The same for "owner" and "owns". A stem would also join "product" and "productivity"."""
        bare = _DOUBLED.sub(r"\1", _ENDING.sub("", name_key(self.text)))
        return re.sub(r"(?<=[a-z]{2})y$", "i", bare)


def tokens(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def words(texts: Sequence[str]) -> list[Word]:
    """Among words in lower case, "US" and "A" are names and no grammar."""
    shouted = len(texts) > 1 and "".join(texts).isupper()
    found = (
        Word(text)
        if text.isupper() and text.lower() in GRAMMAR and not shouted
        else _word(text.casefold(), at == len(texts))
        for at, text in enumerate((one.strip(".") for one in texts), 1)
    )
    return [one for one in found if name_key(one.text) and not _POLITE.fullmatch(one.text)]


def content(all_words: Sequence[Word]) -> list[Word]:
    """In "revenue by brand", "brand" is part of what is said."""
    governed = {one for first, one in pairwise(all_words) if first.text in PREPOSITIONS - {"of"}}
    said = [one for one in all_words if one.text not in GRAMMAR]
    return [one for one in said if one.text not in FRAME or one in governed] or said


def _word(text: str, last: bool) -> Word:
    if text.isascii():
        return Word(text)
    if asking := _ASKING.fullmatch(text):
        return Word(asking[1], text[asking.end(1) :])
    if verb := _VERB_ENDING.search(text):
        return Word(
            text[: verb.start()], voice="passive" if verb[1] in "되됐된돼됩됨" else "active"
        )
    if copula := _COPULA.search(text):
        return Word(text[: copula.start()])
    particle = PARTICLE.search(text)
    # "판매가" and "효과" end as if in a particle. Only a topic's is expected at the very end.
    if particle and (particle[0] in "은는을를" or (particle.start() > 1 and not last)):
        return Word(re.sub(r"(?<=..)들$", "", text[: particle.start()]), particle[0])
    return Word(re.sub(r"(?<=..)들$", "", text))
