"""The phrases that tell what a question wants, and what a label or a note is."""

import re
from typing import Literal


def _cue(english: str, korean: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{korean}", re.IGNORECASE)


# What kind of answer is wanted.
FIGURE = _cue(
    r"how (?:many|much|old|long|tall|high|far|large|big)|number of|amount|percent\w*|rates?"
    r"|values?|total|average|price|cost|share|proportion",
    r"얼마|몇|값|수량|수치",
)
COUNT = _cue(r"how many(?! percent)|number of|how much|amount", r"몇")
HOW_MANY = _cue(r"how many|number of", r"몇")
COUNTED = _cue(r"how many (?:people|persons|guests|units|items|pieces)")
"""What a column of bare counts need not name."""
SHOW = _cue(r"show|display", r"보여")
EDITION = _cue(
    r"\d{4}(?: \w+)? (?:report|edition|filing|survey)", r"\d{4}년?도? ?(?:\w+ )?(?:보고서|판)"
)
PERCENT = _cue(
    r"percen\w*|per cent|proportions?|(?<!per )shares? of|(?<![\d ]) ?%", r"비율|퍼센트|비중"
)
NAME = _cue(r"^\W*(?:who|whom|which|where|name)|, ?(?:who|which|where) (?!re)", r"누구|어디|어느")
DATE = _cue(r"^\W*when|, ?when|(?:what|which) (?:year|date|day)", r"언제")
CAUSE = _cue(r"why|reasons?|what (?:caused|drove|led)", r"왜|이유")
EXPLANATION = _cue(
    r"how (?:do|does|did|is|are|was|were|can|should|to)|explain|describe"
    r"|what (?:does|do) .{1,60} (?:mean|include|consist|represent|refer)|defin(?:e|ition)",
    r"어떻게(?! ?[되돼됩])|방법|무슨 뜻|의미|정의",
)
YES_OR_NO = _cue(
    r"^\W*(?:is|are|does|do|did|was|were|should|must)", r"(?:포함|제외|가능)[되돼됩하한해]"
)
WHOLE_TABLE = _cue(
    r"tables?|chart|schedule|list|all|whole|entire|full",
    r"(?<![목대발지좌수투])표(?![준시면현기본])|테이블|품셈|전체|전부|목록",
)

# What is to be worked out.
CHANGE = _cue(
    r"chang(?:e[ds]?)|increased?|decreased?|declined?|grow(?:th)?|grew|rise|rose|fall|fell|drop",
    r"증가|감소|증감|변화|변동|늘었|줄었",
)
DIFFERENCE = _cue(
    r"differences?|differ|gap|minus|how (?:much|many)(?: \w+)? (?:more|less|fewer|higher|lower)",
    r"차이|차액|얼마나 더|뺀",
)
RATE_OF_CHANGE = _cue(
    r"percent\w*(?! points?)|per cent|growth rate|%", r"[가감소화동]율|[가감소화동]률|퍼센트|%"
)
RATIO = _cue(r"ratio|how many times|divided by", r"몇 ?배|비율|나눈")
SHARE = _cue(
    r"as an? (?:percent\w*|proportion|share|fraction) of|(?:percent\w*|proportion|share) of",
    r"비중",
)
SUM = _cue(
    r"sum|total|combined|altogether|together|add up",
    r"합계|합산|합[은을이]|총합|합[치친쳐하한]|더[하한]",
)
AVERAGE = _cue(r"average|mean", r"평균")
HIGHEST = _cue(
    r"highest|largest|greatest|biggest|(?<!at )most(?: expensive)?|maximum|peak|oldest|longest",
    r"(?:가장|제일) ?(?:높|많|큰|크|비싸|비싼|긴|무거)|최대|최고",
)
LOWEST = _cue(
    r"lowest|smallest|(?<!at )least(?: expensive)?|fewest|minimum|cheapest|youngest|shortest",
    r"(?:가장|제일) ?(?:낮|적|작|싸|싼|저렴|짧|가벼)|최소|최저",
)
MORE = _cue(
    r"(?:more(?: expensive)?|higher|larger|greater|bigger|older|longer)(?! than \W?\d)",
    r"더 ?(?:높|많|큰|크|비싸|비싼)",
)
LESS = _cue(
    r"(?:less(?: expensive)?|lower|smaller|fewer|cheaper|younger|shorter)(?! than \W?\d)",
    r"더 ?(?:낮|적|작|싸|싼|저렴)",
)
COST = _cue(
    r"(?:labou?r )?costs?|wages?|price[ds]?|pay",
    r"비용|노무비|인건비|재료비|공사비|금액|노임(?: ?단가)?|임금|단가|요금|가격",
)
JOINING = _cue(
    r"and|or|vs|versus|than|to|from|between|compar\w+|over|[,/&]",
    r"[,/&]|[와과랑] |및|하고|대비|보다|또는|비교|에서|부터",
)
PART_OF_WHOLE = _cue(r"as an? (?:percent\w*|proportion|share|fraction) of", r"비중")
PRICE_WORD = _cue(r"expensive|cheap\w*")
LABOUR_COST = _cue(r"labou?r costs?|wages?", r"노무비|인건비|노임|임금")
EXTREMES = (HIGHEST, LOWEST, MORE, LESS)
OPERATIONS = (CHANGE, DIFFERENCE, RATIO, SHARE, SUM, AVERAGE, *EXTREMES)
ARITHMETIC = (DIFFERENCE, RATIO, PART_OF_WHOLE)
"""A single cell is no answer to these."""
INTENTS = (*OPERATIONS, PERCENT)

# How a figure is to be adjusted.
DIVIDING = _cue(r"efficiency|utili[sz]ation|divided?", r"(?:작업 ?)?효율|가동률|나누|나눠")
ADDING = _cue(
    r"add(?:ed|ing)?|plus|surcharges?|mark-?up|uplift|premium"
    r"|(?:increase|raise)[d]? .{0,30}by|extra",
    r"할증|가산|증하여|추가|부가세|더 ?[받내낸]",
)
SUBTRACTING = _cue(
    r"discount(?:ed)?|deduct(?:ed)?|subtract(?:ed)?|reduced? .{0,30}by|off",
    r"할인|할감|감한다|감하여|감액|공제",
)
MULTIPLYING = _cue(r"multipl(?:y|ied)|factor", r"곱하|곱해|계수|\d ?배|%[를을로] ?적용")
Operation = Literal["divide", "add", "subtract", "multiply"]
OPERATION_CUES: dict[Operation, re.Pattern[str]] = {
    "divide": DIVIDING,
    "add": ADDING,
    "subtract": SUBTRACTING,
    "multiply": MULTIPLYING,
}
ADJUSTING = _cue(
    r"adjust\w*|must be (?:divided|multiplied)|taking into account",
    r"감안|보정|반영|고려|곱하여|할증|효율",
)
UNADJUSTED = _cue(
    r"(?:before|without) (?:the )?(?:adjust\w*|efficiency)|unadjusted",
    r"(?:보정|적용|반영) ?전|미적용|미반영|없이",
)
BY_HOW_MUCH = _cue(
    r"(?:increased?|decreased?|rose|fell|grew|up|down)(?: by| of)? \W?\d[\d.,]*",
    r"\d[^ ]* (?:증가|감소)|[÷=]",
)

# What a label is.
TOTAL_LABEL = _cue(
    r"totals?|all|overall|both|career|consolidated|combined", r"^(?:[합총소] ?)?계$|전체|합계|총계"
)
SUM_LABEL = _cue(
    r"(?:grand |sub-?)?totals?|overall|all$|average$", r"(?:[합총소] ?)?계$|전체$|평균$"
)
PERCENT_LABEL = _cue(
    r"percent\w*|per cent|pct|proportion|share of|distribution", r"%|[비증]율|비중"
)
RATE_LABEL = _cue(r"rates?|per|average|mean|median|ratio", r"평균")
CHANGE_LABEL = _cue(r"changes?|increase|decrease|growth|variance|difference", r"증감|증가|차이")
MARGIN_LABEL = _cue(
    r"confidence|standard error|s\.e\.|margin of error|p-value", r"신뢰구간|표준오차"
)
PERIOD_LABEL = _cue(r"(?:19|20)\d\d", r"[상하]반기|분기")
AGE_GROUPS = {
    "child": _cue(r"child(?:ren)?|pa?ediatric", r"소아"),
    "adult": _cue(r"adults?", r"성인"),
}
UNIT_LABEL = re.compile(r"단 ?위|units?(?: of measure)?|uom", re.IGNORECASE)
TIME_LABEL = re.compile(
    r"(?:fiscal )?year|quarter|month|period|[연년]도?|분기|월|기간", re.IGNORECASE
)
REMARK_LABEL = re.compile(r"비 ?고|remarks?|notes?|comments?", re.IGNORECASE)
PRICE_LABEL = _cue(
    r"(?:price|wage|cost|rate|fee|pay|charge|fare|tariff)s?|usd|krw|eur",
    r"단가|노임|임금|가격|일당|요금|금액|\(원|[$€£₩]",
)
LABOUR = _cue(
    r"labou?r|man-? ?(?:days?|hours?)|person-? ?(?:days?|hours?)|workers?|crew|welders?",
    r"\(인[)/]|^인$|인 ?력|노무|공수|인부|(?<![가-힣])품(?:[은에을의이]|\b)",
)
