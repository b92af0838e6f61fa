"""The parts of a Korean question that only frame it: courtesies, endings and ways to ask.

A question is a line of `form/TAG ` here, so that a run of morphemes is a regular expression.
"""

import re

_PLAIN_ENDING = r"(?![^ /]*[던더래자라면려대게도며]|[어아]야)[^ /]+/EF"
"""Not one that recalls, proposes, reports or obliges."""
_CLAUSE_ENDING = r"(?:[는은ᆫ을ᆯ]지|[은ᆫ는]가|[을ᆯ]까|[습ᆸ]니[까다]|나요?|니|냐|어요?|지|죠|야)/EC"
_END = rf"(?<!\S)(?:{_PLAIN_ENDING}|{_CLAUSE_ENDING})(?: 요/\w+)?"
_TELL = r"(?:알리/VV|가르치/VV|말하/VV|(?:말씀|말|설명|안내|답변)/NNG 하/XSV) 어/EC 주/V[XV]"
_THANK = r"(?:감사/NNG 하/XS[AV]|고맙/VA|좋/VA)"
_REQUEST = re.compile(
    rf"(?<!\S)(?:{_TELL} (?:(?:세요|어요?|십시오|ᆸ시오|ᆯ래요?)/E[FC](?: 요/\w+)?"
    rf"|(?:겠/EP|ᆯ/ETM 수/NNB 있/V\w|면/EC {_THANK} 겠/EP) {_END})"
    r"|(?:궁금하/VA|궁금/XR 하/XSA|(?:알|여쭙|여쭈|묻)/VV 고/EC 싶/VX|(?:문의|질문)/NNG 드리/\w+"
    rf"|(?:(?:설명|안내|답변)/NNG )?부탁/NNG (?:드리|하)/\w+|(?<=지/E[CF] )알/VV) {_END}"
    rf"|(?:여쭈|여쭙|묻)/VV 어/EC 보/V[XV] 어도/EC 되/V\w {_END}|여쭈/VV 어도/EC 되/V\w {_END}"
    rf"|알/VV ᆯ/ETM 수/NNB 있/V\w (?:을까요?|나요)/E[FC](?: 요/\w+)?) $"
)
_WH = "언제|어디|어떻|왜|얼마|몇|며칠|무엇|누구"
_ASKED = re.compile(r"[지가]/E[CF] (?:\S+/J(?:KS|KO) )?$")
_ASKS_ITSELF = re.compile(r"(?<!\S)(?:언제|누구|어디|어떻|왜|에게)/")
"""In 언제 알려줘요, the telling is what is asked about."""
_FILLER = re.compile(r"(?<!\S)(?:으?시/EP|(?:좀|혹시|그럼|도대체)/MA[GJ]|들/XSN|,/S\w) ")
_GREETING = re.compile(
    r"^(?:(?:안녕하(?:세요|십니까)|저기요|혹시|(?:실례|죄송)(?:합니다만?|하?지만|한데요?)"
    r"|(?:질문|문의|궁금한 ?(?:게|점))이? ?(?:하나 )?(?:있습니다|있어요|있는데요?|드립니다|드려요))"
    r" (?:, )?)+"
)
_PARTING = re.compile(
    r"(?: ,|(?<=[요까])) (?:감사(?:합니다|해요|드립니다)|고맙습니다|고마워요?|궁금(?:합니다|해요)"
    r"|(?:좀 )?(?:알려|답변해|말씀해|설명해) ?(?:주세요|줘요?|주십시오|주시면 감사하겠습니다)"
    r"|(?:답변 ?)?부탁 ?(?:드립니다|드려요|합니다|해요))$"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[+#]/SW )(?:르/\w+ ᆯ/JKO|[을를]/\w+)", "를/JKO"),
        (r"(?<!\S)복용/NNG (?:을/JKO )?하/(?:XSV|VV)", "먹/VV"),
        (rf"^(?!.*(?:{_WH}))(.*(?<![되있없])/VV) [을ᆯ]까요?/E[FC]", r"\1 ᆯ까/EP"),  # a proposal
        (r"(?<=어야/EC )되/V\w", "하/VX"),
        (r"(?<!\S)([되하])/XSV", r"\1/VV"),
        (rf"(?:{_END}|(?<!\S)요/\w+) (?:\S+/J(?:KS|KO) )?$", ""),
        (r"에/JKB (?:대하|관하)/VV (?:어서?/EC )?$", ""),
        (r"(?<!\S)(?:는|ᆫ)/ETM 것/NNB 이/VCP $", ""),
        (r"(?:(?<=/JKS )|(?<=/JX )|(?<=/NNG ))어떻/VA 게/EC 되/VV $", ""),
        (r"(?<!\S)(?:무엇/NP|어떤/MM 것/NNB)(?: 이/VCP)? $", ""),
        (r"어떻/VA 게/EC", "어떻게/MAG"),
        (r"((?<!\S)(?:며칠|언제|어디|누구|몇/MM \S+)(?:/\w+)? )이/VCP $", r"\1"),
    )
]
_HOW_MUCH = re.compile(r"(?:얼마/NNG (?:이/VCP )?|얼마나/MAG 되/VV )$")
_MEASURE = re.compile(
    r"(?:[량율률비료값액금세가수도간임]|가격|비용|한도|기한|무게|길이|두께|크기|높이|매출|이익|급여|월급"
    r"|연봉|수당|예산|(?<!\S)품|나이|연령|토크|압력|거리|면적|간격)"
    r"/[NX]\w+ (?:(?:\S+/J\w+ ){0,2}$|[은는]/JX )"
)
_LAST_PARTICLE = re.compile(r"(?<!\S)(?:\S+/JK[SOC]|(?:은|는|ᆫ|이?란)/JX) $")


def without_courtesies(text: str) -> str:
    """Of a tidied question, before it is analysed: they would change how its names are split."""
    return _PARTING.sub("", _PARTING.sub("", _GREETING.sub("", text)))


def unframed(line: str) -> str:
    line = _FILLER.sub("", line)
    if request := _REQUEST.search(line):
        rest = line[: request.start()]
        line = rest if _ASKED.search(rest) or not _ASKS_ITSELF.search(rest) else line
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    # 약은 얼마 is no definition, but a dose or a price can only be an amount.
    if (asked := _HOW_MUCH.search(line)) and _MEASURE.search(line[: asked.start()]):
        line = line[: asked.start()]
    return _LAST_PARTICLE.sub("", line)
