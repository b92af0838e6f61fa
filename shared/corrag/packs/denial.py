"""Whether a sign that a text names is plainly denied."""

import re

_BEFORE = re.compile(
    r"\b(?:no|not|never|without|denies|denied|nor|(?:do|does|did|have|has|is|am|are)n'?t)"
    r"(?: (?:have|has|had|having|feel|feeling|felt|experienc\w+|been|got|any|a|an|more|real|"
    r"really|currently|signs? of|history of|going to|want to|trying to))*"
    r" (?:(?:(?!(?:i|but|just|only|and|now)\b)[a-z]+,? ){1,5}(?:or|nor) )?$",
    re.IGNORECASE,
)
_LISTED_AFTER_NO = re.compile(r" ?(?:,[\w ]{1,30})*,? n?or ", re.IGNORECASE)
_NO = re.compile(r"\b(?:no|without|denies) (?:[a-z]+(?: [a-z]+)?, ){1,4}$", re.IGNORECASE)
_AFTER = re.compile(
    r"[가-힣]{0,2}?(?:(?:이나|나|이랑|랑|과|와|,) [가-힣]{1,6}(?: [가-힣]{1,4})?)?"
    r"(?: ?(?:같은 ?(?:건|거|것)|증상|생각))?[은는이가도]? ?(?:전혀 |하나도 |별로 |딱히 )?"
    r"(?:없(?!어지|어져|었는데|다가|던|애)|아니(?!겠|[가-힣]*\?)|아닙니다|"
    r"(?<=[지진는도])(?<!지지) ?않|(?<=[지진는도] )(?<!지지 )않|안 ?(?:해|했|들어))"
)
# "I have never had X like this" has X.
_AS_NOW = re.compile(
    r" (?:like this|this (?:bad|severe|strong)|so bad|before|until)", re.IGNORECASE
)


def is_denied(text: str, start: int, end: int) -> bool:
    if _AS_NOW.match(text, end):
        return False
    before = text[max(0, start - 80) : start]
    listed = _NO.search(before) and _LISTED_AFTER_NO.match(text, end, end + 80)
    return bool(_BEFORE.search(before) or listed or _AFTER.match(text, end, end + 40))
