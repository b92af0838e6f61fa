"""Rewrites a follow-up from the question before it. A new topic is left as it is."""

import re

from corrag.packs import Pack
from corrag.text.asking import VERB, WH, asks
from corrag.text.chatter import without_chatter
from corrag.text.language import language_of
from corrag.text.sentences import sentences
from corrag_memory.extraction import extract
from corrag_memory.follow_ups.earlier import Earlier
from corrag_memory.follow_ups.pieces import Piece, is_aspect, other_words, pieces
from corrag_memory.follow_ups.swapping import swapped

__all__ = ["Earlier", "asks_if_it_suits", "changes_topic", "resolve"]

_LONGEST = 400
_CONNECTOR = re.compile(
    r"(?:(?:(?:and|but|then|also|now|so|ok(?:ay)?|(?:what|how) about|what if (?:it is|it's)"
    r"|same for)\b|그럼|그러면|그렇다면|그리고|그런데|근데|또(?= )),? *)+",
    re.I,
)
_NEW_TOPIC = re.compile(
    r"\b(?:(?:different|another|new|unrelated|separate) (?:topic|question|subject|note))\b"
    r"|\b(?:unrelated|by the way|btw)\b|다른 (?:질문|얘기|이야기|주제)|그건 그렇고|별개",
    re.I,
)
_CLAUSE = re.compile(rf"(?:{WH}|{VERB}|(?:i|we|tell|list|show|explain|give)\b)", re.I)
_KOREAN_FRAGMENT = re.compile(
    r"(?P<core>.+?)(?:(?: ?(?:의|인|일)? ?(?:경우|때)에?)?[은는도]|(?:이라|이|라)면"
    r"| ?(?:인|일)? ?(?:경우|때))"
    r"(?:요| (?:어때|어떤가|어떻게 [되돼]|얼마|뭐|뭔)\S*)?[\s?.!]*"
)
_PRONOUN = re.compile(
    r"\b(?:(?P<of>its|their)|(?P<person>he|she|him)|(?P<persons>his|her)|it|they|them"
    r"|(?:this|that|these|those|the same) (?:one|drug|medicine|medication|product|brand|company)s?"
    r"|(?:this|that|these|those)(?=\W*$| (?:safe|ok|cost|work|mean|apply|with|include|cause)))\b"
    r"|(?<![가-힣])(?:[그이] ?(?:약|제품|회사|브랜드)|[그이](?:것|거|건|걸|게))"
    r"(?=[은는이가을를의와과도랑에 ?]|$)",
    re.I,
)
_EMPTY_IT = re.compile(
    r"\b(?:is|was|would) it (?:be )?\w+ (?:for \w+ )?(?:to|that|if)\b"
    r"(?! \w+\W*$| \w+ (?:with|in|during|while)\b)"
    r"|\bdoes it (?:take|cost|mean) (?:to|for|when|if)\b|\bit(?:'s| is) \w+ to\b|\btime is it\b",
    re.I,
)
_SUITS = re.compile(r"\b(?:take|use|safe|ok(?:ay)?|for me)\b|먹|복용|써도|괜찮", re.I)
_IN_GENERAL = re.compile(r"\b(?:my|which|medicines?|medications?|drugs?|products?)\b|약", re.I)
_GO_ON = re.compile(
    r"(?:why(?: not)?|how so|(?:tell me )?more|go on|왜(?:요|죠)?|더 ?자세히?)\W*", re.I
)


def changes_topic(typed: str) -> bool:
    return bool(_NEW_TOPIC.search(typed))


def asks_if_it_suits(typed: str) -> bool:
    return bool(_SUITS.search(typed))


def resolve(pack: Pack, typed: str, earlier: Earlier) -> str | None:
    said = [one for one in sentences(typed[: _LONGEST + 1]) if without_chatter(one)]
    if not said or len(typed) > _LONGEST or changes_topic(typed):
        return None
    *lead, last = said
    marked = _CONNECTOR.match(last) or _CONNECTOR.match(last := without_chatter(last))
    text = without_chatter(last[marked.end() if marked else 0 :])
    resolved = _resolve(pack, " ".join(lead), text, bool(marked), earlier) if text else None
    return " ".join([*lead, resolved]) if resolved else None


def _resolve(pack: Pack, lead: str, text: str, marked: bool, earlier: Earlier) -> str | None:
    if _GO_ON.fullmatch(text):
        return f"{text.rstrip('?.!')}: {earlier.question}"
    topic, core = earlier.topic(pack), _fragment(text)
    if topic and (pronoun := _referring(pack, lead, text, topic)):
        return _with_referent(pack, text, pronoun, topic, earlier)
    if core and not earlier.states and (again := swapped(pack, core, earlier, topic, marked)):
        return again
    if topic and not any(one.names for one in pieces(pack, lead) if one.kind == topic.kind):
        leans = _leans(pack, core or text, topic, marked, earlier)
        return _about(text, core, topic.text) if leans else None
    return None


def _fragment(text: str) -> str | None:
    """What is left of a question that has no verb of its own: "4mm", "for children"."""
    if language_of(text) == "ko":
        match = _KOREAN_FRAGMENT.fullmatch(text)
        return match["core"] if match else text.strip("?.! ") if " " not in text else None
    return None if _CLAUSE.match(text) else re.sub(r"(?: then| instead)?[\s?.!]*$", "", text)


def _referring(pack: Pack, lead: str, text: str, topic: Piece) -> re.Match[str] | None:
    """The pronoun that points out of this message, if one does."""
    empty = _EMPTY_IT.search(text)
    pronoun = _PRONOUN.search(text, empty.end() if empty else 0)
    if pronoun is None or topic.text.casefold() in text.casefold():
        return None
    if asks_if_it_suits(text) and extract(pack, lead):  # "I take X. Is it still safe?"
        lead = ""
    before = [one for one in pieces(pack, f"{lead} {text[: pronoun.start()]}") if one.names]
    if any(one.kind == topic.kind for one in before) or (before and not _SUITS.search(text)):
        return None
    own = other_words(text[: pronoun.start()], [])  # "Do contractors get their own laptop?"
    return None if pronoun["of"] and any(not is_aspect(one.text) for one in own) else pronoun


def _with_referent(
    pack: Pack, text: str, pronoun: re.Match[str], topic: Piece, earlier: Earlier
) -> str | None:
    before, after = text[: pronoun.start()], text[pronoun.end() :]
    if pronoun["person"] or pronoun["persons"]:
        if later := _PRONOUN.search(text, pronoun.end()):  # "Can she take it?"
            return _with_referent(pack, text, later, topic, earlier)
        name = earlier.person(pack) if topic.kind == "name" else None
        return name and before + name + "'s" * bool(pronoun["persons"]) + after
    if pronoun["of"] and not before:
        return _about(text, after.strip("?.! "), topic.text)
    return before + topic.text + "'s" * bool(pronoun["of"]) + after


def _leans(pack: Pack, text: str, topic: Piece, marked: bool, earlier: Earlier) -> bool:
    """Whether a question with no subject of its own asks for another side of the topic."""
    found = pieces(pack, text)
    names = [one for one in found if one.names or one.kind.startswith("label:")]
    words = [one.text for one in [*names, *other_words(text, found)] if not is_aspect(one.text)]
    if topic.text.casefold() in text.casefold() or (names and not marked):
        return False
    if any(one.kind == topic.kind != "name" for one in names):
        return False
    if not words:
        if not (found or asks(text) or other_words(text, found)):  # "ok then"
            return False
        return marked or topic.kind != "phrase" or topic.text[-2:].casefold() in earlier.title
    route = pack.route_of_question(text)
    if route and not names and topic.kind.startswith("slot:") and not _IN_GENERAL.search(text):
        return route == pack.route_of_question(earlier.question)
    titled = topic.kind.startswith("slot:") or topic.text.casefold() in earlier.title
    stems = [word[: max(4, len(word) - 3)] if word.isascii() else word for word in words]
    return titled and earlier.speaks_of(stems)


def _about(text: str, core: str | None, topic: str) -> str:
    if language_of(text) == "ko":
        return f"{topic} {text}"
    words = re.findall(r"[a-z]+", (core or text).lower())
    side = bool(words) and is_aspect(words[-1])
    if core is None:
        return f"{text.rstrip('?.! ')} {'of' if side else 'for'} {topic}?"
    if not side and core == text.rstrip("?.! ") and words[:1] != ["the"]:
        return f"{topic} {core}?"
    core = re.sub(r"(?i)^(?:the|any) ", "", core)
    return f"What {'are' if core.endswith('s') else 'is'} the {core} of {topic}?"
