"""Whether a question asks for reasoning, and for what kind. Its wording only nominates it."""

import re
from typing import Literal

Purpose = Literal["analysis", "comparison", "cause", "advice", "forecast", "method"]

_CUES: dict[Purpose, str] = {
    "analysis": r"\banaly[sz](?:e|ing)\b|\banalysis of\b|\b(?:assess|evaluate)\b"
    r"|\bwhere (?:does|do) [^?]{1,60} stand\b|\b(?:competitive|market) position\w*|\bpositioned\b"
    r"|\bposition (?:against|among|relative|versus|vs|compared)\b|\bstrengths and weaknesses\b"
    r"|분석 ?(?:해|하[여고면라]|[을를]? ?부탁|\W*$)|평가해"
    r"|어떤 위치|포지[션셔]\S*|장단점|강점|약점",
    "cause": r"\bwhy\b|\bhow come\b|\bwhat (?:caus|dr[io]ve|led to|explain)\w*"
    r"|\b(?:causes?|reasons?) (?:of|for|behind)\b|(?<![가-힣])왜(?![가-힣])|어째서|원인|이유|까닭",
    "comparison": r"\bcompar(?:e[sd]?|ing|ison)\b|\bversus\b|\bvs\b|\bdifferences? between\b"
    r"|\bdiffers?\b|\brelative to\b|\b(?:better|worse|higher|lower|cheaper|larger|bigger)"
    r"(?= than\b|,| or\b)|비교"
    r"|(?<!전년 )대비(?![하해])|차이|어느 쪽|보다 (?:더 )?[높낮많적크작나좋]",
    "advice": r"\brecommend(?:ations?)?\b|\bsuggest\b|\bstrateg(?:y|ies)\b|\badvi[sc]e\b"
    r"|\bwhat should\b|추천|전략|방안|제안해|조언",
    "forecast": r"\bpredict(?:ion)?\b|\bforecast\b|\boutlook\b|예측|전망|예상",
    "method": r"\bhow (?:do|does|did|can|could|should|would|will|to|is|are|was|were|has|have)\b"
    r"|어떻게(?! (?:되|돼|됩))",
}
_PATTERNS = {purpose: re.compile(cue, re.I) for purpose, cue in _CUES.items()}


def purpose_of(question: str) -> Purpose | None:
    return next((name for name, cue in _PATTERNS.items() if cue.search(question)), None)


def is_open_ended(question: str) -> bool:
    """Whether its answer is put together, where that of any other is looked up."""
    return purpose_of(question) not in (None, "method")


def without_cues(question: str) -> str:
    """What it is about, less the words that say what to do with it."""
    for cue in _PATTERNS.values():
        question = cue.sub(" ", question)
    return question
