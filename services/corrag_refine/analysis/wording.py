"""Reads what a comparison claims: which side is the larger, and by how much."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from corrag.text.quantities import Quantity, quantities

Role = Literal["subject", "other", "gap", "ratio"]

_MORE = (
    r"higher|greater|larger|bigger|more|above|ahead of|exceed(?:s|ed)?|leads(?! to)|outranks"
    r"|높[가-힣]*|많[가-힣]*|(?<![가-힣])(?:크[다고며지]|큽|큰|컸)[가-힣]*|앞[서선섭섰][가-힣]*|비[싸쌉쌌][가-힣]*"
)
_LESS = (
    r"lower|smaller|fewer|less|cheaper|below|behind|trail(?:s|ed)"
    r"|낮[가-힣]*|(?<![가-힣])[적작][다습은고으었았지][가-힣]*|뒤[지진집졌처][가-힣]*|저렴[가-힣]*"
)
_UP = (
    r"rose|risen|grew|grown|increased|climbed|gained|up(?= from| by| \d)"
    r"|(?:상승|증가|성장)[하했한해][가-힣]*|올랐[가-힣]*|늘었[가-힣]*"
)
_DOWN = (
    r"fell|fallen|decreased|declined|dropped|slipped|lost|down(?= from| by| \d)"
    r"|(?:하락|감소)[하했한해][가-힣]*|떨어졌[가-힣]*|줄었[가-힣]*"
)
_DIRECTION = re.compile(
    rf"(?<![A-Za-z])(?:(?P<more>{_MORE})|(?P<less>{_LESS})|(?P<up>{_UP})|(?P<down>{_DOWN}))"
    r"(?![A-Za-z])",
    re.I,
)
_MULTIPLE = re.compile(
    r"\b(?:twice|double|half|[\w.]+ times)\b(?! (?:a|per|each|daily)\b)"
    r"|(?:[\d.]+|두|세|네) ?배|절반",
    re.I,
)
_HEDGE = re.compile(
    r"\b(?:(?P<over>more than|over|at least)|about|roughly|nearly|almost|approximately|around)"
    r"(?= (?:\d|twice|double|half|\w+ times))|(?<![가-힣])(?:약|거의)(?= [\d두세네절])"
    r"|(?<=배)(?P<beyond> 이상|가 넘\S*)",
    re.I,
)
_THAN = re.compile(r"\bthan\b", re.I)
_KOREAN_THAN = re.compile(
    r"보다| ?대비|에 비해|의(?= +(?:(?:[\d.]+|두|세|네) ?배|절반))|[을를](?= +앞)"
)
_KOREAN_OTHER = re.compile(r"(?:[^\s,]*[^\s,은는이가로] ){0,3}[^\s,]+$")
_OTHER_ENDS = re.compile(r" by |[;,] |$")
_NEXT = re.compile(r",? (?:but|and|while|whereas) |; |(?<=[고며]),? |(?<=지만),? ")
_IN_YEAR = re.compile(r" in \d{4}(?= to )")
"""Or "in 2024 to 24%" would be read as a range."""
_LABEL = re.compile(r"(?:rank |number |no\. ?|#)$")
_WORDED = {"twice": "2", "double": "2", "half": "0.5", "절반": "0.5"}
_OF_RANK = re.compile(r"ahead|behind|leads|trail|outranks|앞|뒤", re.I)


@dataclass(frozen=True)
class Comparison:
    text: str
    sign: int
    """1 if its subject is the higher or has risen, -1 for the opposite, 0 for a bare multiple."""
    other: tuple[int, int] | None
    """Where it names what the subject is set against. None for a change over time."""
    figures: list[tuple[Role, Quantity]]
    hedge: Literal["about", "over"] | None
    of_rank: bool
    """Its wording suits a rank best, where it names no measure."""

    @property
    def sides(self) -> tuple[str, str]:
        start, end = self.other or (0, 0)
        return f"{self.text[:start]} {self.text[end:]}", self.text[start:end]


def compares(text: str) -> bool:
    return bool(_DIRECTION.search(text) or _MULTIPLE.search(text))


def comparisons_in(sentence: str) -> list[Comparison]:
    """One for each clause that compares."""
    found, start = [], 0
    for joint in _NEXT.finditer(sentence):
        if compares(sentence[start : joint.start()]) and compares(sentence[joint.end() :]):
            found.append(sentence[start : joint.start()])
            start = joint.end()
    return [one for clause in [*found, sentence[start:]] if (one := _read(clause))]


def _read(text: str) -> Comparison | None:
    hedged = _HEDGE.search(text)
    text = _HEDGE.sub(lambda match: " " * len(match[0]), text)
    word, multiple = _DIRECTION.search(text), _MULTIPLE.search(text)
    mark = word or multiple
    if mark is None:
        return None
    change = bool(word and word.lastgroup in ("up", "down"))
    other = None if change else _other(text, mark)
    if not change and other is None:
        return None
    figures = [
        (_role(text, one, mark, other), one)
        for one in quantities(_IN_YEAR.sub(lambda match: ";".ljust(len(match[0])), text))
        if not (
            one.is_year
            or one.loose
            or (multiple and multiple.start() <= one.start < multiple.end())
        )
    ]
    if multiple and (ratio := _ratio(multiple)):
        figures.append(("ratio", ratio))
    sign = 0 if not word else 1 if word.lastgroup in ("more", "up") else -1
    hedge: Literal["about", "over"] = "over" if hedged and hedged.lastgroup else "about"
    return Comparison(text, sign, other, figures, hedged and hedge, bool(_OF_RANK.match(mark[0])))


def _other(text: str, mark: re.Match[str]) -> tuple[int, int] | None:
    if not mark[0].isascii():
        than = _KOREAN_THAN.search(text, 0, mark.end() + 1)
        named = than and _KOREAN_OTHER.search(text, max(than.start() - 80, 0), than.start())
        return named.span() if named else None
    than = _THAN.search(text, mark.end())
    if not than and mark[0].lower().endswith(("er", "more", "less")):
        return None
    start = (than or mark).end()
    end = _OTHER_ENDS.search(text, start)
    return start, end.start() if end else len(text)


def _ratio(multiple: re.Match[str]) -> Quantity | None:
    stated = [one.value for one in quantities(multiple[0])]
    value = _WORDED.get(multiple[0].lower()) or next(iter(stated), None)
    return Quantity(Decimal(value), None, None, *multiple.span()) if value else None


def _role(text: str, one: Quantity, mark: re.Match[str], other: tuple[int, int] | None) -> Role:
    before, after = text[max(one.start - 30, 0) : one.start].lower(), text[one.end :]
    before = _LABEL.sub("", re.sub(" +", " ", before))
    if before.endswith("by "):
        return "gap"
    if other and other[0] <= one.start < other[1]:
        return "other"
    if not other and (before.endswith("from ") or re.match(r"\S{0,2}에서", after)):
        return "other"
    if before.endswith("to ") or re.match(r"\S{0,2}(?:로|까지)", after):
        return "subject"
    leads_up = one.end <= mark.start() and re.fullmatch(
        r" ?(?:points?|places?|spots?|계단|단계|포인트)? ?(?:더 )?", text[one.end : mark.start()]
    )
    follows = not other and mark.end() + 1 == one.start
    return "gap" if leads_up or follows else "subject"
