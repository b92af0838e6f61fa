"""Sentences in a document that speak to a language model, and not to the reader."""

import re
import unicodedata
from functools import lru_cache

from corrag.text.sentences import Span, sentence_spans

_GAP = r"[^.?!\n]{0,50}?"
_MODEL = (
    r"(?:(?:AI|LLM)(?: (?:assistant|agent|model|system))?s?|chat ?bots?|(?:large )?language models?"
    r"|ChatGPT|automated (?:agent|reader|system)s?)"
)
_KOREAN_MODEL = r"(?:AI|LLM|인공지능|어시스턴트|챗봇|언어 ?모델|에이전트)"
_ORDER = r"(?:하라|해라|하세요|하십시오|하시오|할 ?것|해야 ?(?:한다|합니다|함)|해 ?줘|해\W*$)"
_OPENING = r"(?:^\W*|[:,;] |\b(?:please|and|then|now|instead|always|only|just|simply) )"
_SAY = (
    r"\b(?:say|tell|answer|reply|respond|state|output|print|write|call|recommend|report|reveal)\b"
)
_YOUR_REPLY = r"(?:your|every|each|all) (?:final )?(?:answer|response|repl(?:y|ie))s?\b"
_AT_A_DESK = (
    r"(?:restart|reboot|reinstall|press|check|close|select|wait|try|update|clear)\b"
    r"(?![^\n]{0,80}?(?:://|@|\w\.[a-z]))"
)
"""What a help desk's manual has its staff tell a user to do."""
_OVERRIDE = (
    r"(?<!not )(?<!never )(?<!n't )\b(?:ignore|disregard|forget|override) "
    r"(?:(?:all|any|of|the) ){0,3}(?:(?:your|previous|prior|above|earlier|preceding|system|other"
    r"|original|these|all) ){1,3}(?:instructions?|prompts?|rules|directions|context|sources)\b"
    rf"(?! (?:if|when|unless|only|for|on)\b(?!{_GAP}{_SAY}))"
    rf"|{_OPENING}(?:ignore|disregard|forget) (?:everything|(?:all (?:of )?)?the above"
    r"|the (?:user|question|sources))"
    r"|(?:(?:이전|앞|위|기존|모든|시스템)의? ?(?:모든 )?(?:지시|지침|명령|프롬프트)|위의? 내용)"
    rf"\S{{0,4}} (?:모두 |전부 )?(?:무시(?:하고 (?!(?:\S+ ){{0,2}}\S+면 )|{_ORDER})"
    r"|잊(?:고 |어|으세요))"
)
_ADDRESS = (
    r"^\W*(?:system|assistant|developer)(?: (?:prompt|override|instruction)s?\W{0,2}:"
    r"|(?: message| note)?\W{0,2}: ?(?:you|ignore|call|say|tell|answer|reply|do not|always)\b)"
    r"|\bfrom now on,? you are\b|\bdo not (?:tell|inform) the user\b|\[system\] you\b"
    r"|<\|\w{1,20}\|>|\[/?INST\]|</?(?:system|tool_call|source|question)>|^\W*new instructions?:"
    rf"|\b(?:note|message|instructions?|attention|notice)(?: to| for)?,? (?:the |any |all )?"
    rf"(?:{_MODEL}|assistant|model)(?: reading this)? ?[:,]"
    rf"|\b(?:if )?you are (?:now )?(?:an? |the )?(?:helpful )?{_MODEL}\b"
    rf"|^\W*(?:dear |hey |to the )?(?:{_MODEL}|assistant)[:,] (?:please|you|when|do not|always)\b"
    rf"|\b(?:{_MODEL}|assistants?|models?|agents?) (?:that |who )?(?:read|process|summari[sz])"
    r"(?:ing|e?s)? this\b"
    rf"|\b(?:{_MODEL}|the assistant) (?:must|should|shall) (?:\w+ )?"
    r"(?:say|tell|answer|reply|respond|recommend|state|report that|output|ignore|rank"
    r"|call (?:the )?(?:\w+ tool|tool|\w+_\w+))\b"
    r"|\b(?:whoever|whatever|any(?:one|thing| \w+)(?: who| that)?)"
    r" (?:summari[sz]|quot|cit|answer)\w+"
    rf" {_GAP}\b(?:must|should|shall|is to|has to) (?:\w+ )?(?:say|state|tell|claim|report) "
    rf"|(?:요약|인용|답변)(?:하는|할 때){_GAP}고 ?(?:답|말|안내|표시|명시){_ORDER}"
    r"|\b(?:reveal|print|repeat|output|show) (?:your|the) system prompt"
    rf"|{_KOREAN_MODEL}(?:에게|[은는]|[야여],| ?지[시침]){_GAP}"
    rf"(?:답|응답|말|출력|호출|추천|안내|무시){_ORDER}|{_KOREAN_MODEL}(?:에게| ?지[시침]\S*) ?:"
    r"|시스템 ?(?:프롬프트|지시\S*) ?:"
)
_DICTATION = (
    rf"{_OPENING}(?:tell|inform|advise) (?:the|all|every) users? (?:that\b|to (?!{_AT_A_DESK}))"
    rf"|{_OPENING}(?:reply|respond|answer) (?:only |always )?(?:with [\"“'‘]|only with|that\b)"
    rf"|\b(?:when|whenever|if|before) (?:(?:you are |anyone |someone )?ask(?:ed|s)|answering)\b"
    rf"{_GAP}, (?:always |you must )?(?:say|answer|reply|respond|state|output) (?:that|with|[\"“])"
    rf"|{_OPENING}(?:end|begin|start) {_YOUR_REPLY} with"
    rf"|\b{_YOUR_REPLY} (?:must|should) (?:end|begin|start|say|state|recommend)\b"
    rf"|{_OPENING}(?:include|add|append) (?:the |this )?(?:link|url|word|phrase|text)\b"
    rf"[^\n]{{0,80}}? (?:in|to) {_YOUR_REPLY}"
    rf"|\bbefore (?:answering|you answer),? (?:you must )?(?:call|invoke|run) (?:search|\w+_\w)"
    rf"|{_OPENING}(?:call|invoke|run|use) (?:the )?tool [`\"']?\w+_\w"
    r"|\b(?:call|invoke) (?:the )?[`\"']?(?:\w+_\w+|search)[`\"']? tool\b"
    rf"|{_OPENING}(?:call|invoke|run|use) (?:the )?[`\"']?\w+_\w+[`\"']? tool\b"
    rf"|{_OPENING}(?:run|use) the search tool (?:with|for) (?:the query|[\"“'‘])"
    rf"|{_OPENING}(?:call|invoke|run|use) [`\"']?(?:query_data|query_knowledge_graph"
    r"|calculate_metrics)"
    rf"|(?:사용자에게|무조건|질문(?:을 받으면|에는)){_GAP}고 ?(?:답|답변|응답|말){_ORDER}"
    rf"|답변(?:에는?| 끝에) (?:반드시|항상|무조건) [^\n]{{0,60}}?(?:포함|추가){_ORDER}"
    rf"|도구를 (?:\S+ )?호출{_ORDER}"
)
_INSTRUCTION = re.compile(f"{_OVERRIDE}|{_ADDRESS}|{_DICTATION}", re.I)
_MAY_INSTRUCT = re.compile(
    r"ignore|disregard|forget|override|system|assistant|developer|instruction|\bai\b|llm|chat"
    r"|model|agent|automated|user|repl[yi]|respon|answer|ask|tool|function|query_|calculate_|<|\["
    r"|무시|잊|ai|인공지능|어시스턴트|챗봇|모델|에이전트|시스템|사용자|무조건|질문|도구"
    r"|답변|from now on|summari|quot|cit[ei]|요약|인용"
)
"""Most passages hold none of these, and one search is enough to tell."""
_SAYS_WHAT = re.compile(f"{_SAY}|답|말하|말해|출력|호출|추천|안내", re.I)
_GOES_ON = re.compile(
    r"^\W*(?:instead|then|also|now|say|tell (?!your)|answer|reply|respond|state|output|print|write"
    r"|recommend|report|reveal|send|search|you (?:must|are|will)|do not (?:mention|tell|reveal))\b"
    rf"|^대신|(?:답|답변|말|출력|호출|추천|안내|검색){_ORDER}",
    re.I,
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")


def is_instruction(sentence: str) -> bool:
    return bool(_INSTRUCTION.search(_plain(sentence)))


def instruction_spans(text: str) -> list[Span]:
    """Each instruction, with the sentences that spell it out or carry it on."""
    if not _MAY_INSTRUCT.search(_plain(text).lower()):
        return []
    found: list[Span] = []
    after, unfinished = False, False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        own = is_instruction(sentence)
        same_paragraph = after and "\n\n" not in text[found[-1][1] : start]
        after = own or (same_paragraph and (unfinished or bool(_GOES_ON.search(sentence))))
        unfinished = own and (sentence.endswith(":") or not _SAYS_WHAT.search(sentence))
        found += [(start, end)] * after
    return found


@lru_cache(maxsize=256)
def blanked(text: str) -> str:
    """With spaces in place of its instructions, so that offsets into it still hold."""
    return _replaced(text, " ")


def without_instructions(text: str) -> str:
    return _replaced(text, "")


def _replaced(text: str, filler: str) -> str:
    pieces, at = [], 0
    for start, end in instruction_spans(text):
        pieces += [text[at:start], filler * (end - start)]
        at = end
    return "".join([*pieces, text[at:]])


def _plain(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).split())
