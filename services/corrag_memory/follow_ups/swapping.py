"""The earlier question again, with one thing changed: "그럼 4mm는?", "and for children?"."""

import re
from dataclasses import replace

from corrag.packs import Pack
from corrag.text.language import language_of
from corrag.text.qualifiers import GROUPS
from corrag.text.vocabulary import is_korean
from corrag_memory.follow_ups.earlier import Earlier
from corrag_memory.follow_ups.pieces import Piece, is_aspect, other_words, pieces

_PREPOSITION = re.compile(r"(for|in|with|without|during|at|on|after|before|from|if|when) ", re.I)
_ARTICLE = re.compile(r"^(?:(?:for|in|of|at) )?(?:(?:an?|the) )?", re.I)
_NUMBER = re.compile(r"\d[\d,.]*")
_YEAR_STEPS = {
    -1: r"(?:in )?the (?:year before|(?:previous|prior) year)|그 ?전 ?해|전년도?",
    +1: r"(?:in )?the (?:year after|(?:next|following) year)|(?:그 )?다음 ?해|이듬해",
}

Edit = tuple[int, int, str]


def swapped(
    pack: Pack, core: str, earlier: Earlier, topic: Piece | None, marked: bool
) -> str | None:
    question = earlier.question
    core = _with_year(core, question)
    new, old = _pieces(pack, core, marked), pieces(pack, question)
    bare = _ARTICLE.sub("", core)
    if all(one.kind == "name" for one in new) and (span := earlier.rival_in_table(bare)):
        return _edited(question, [(*span, bare)])
    fresh = [
        one for one in other_words(core, new) if one.text.casefold() not in question.casefold()
    ]
    led = _PREPOSITION.match(core)
    if (fresh or not new or new[0].kind == "name") and (span := _sibling(bare, question)):
        return _edited(question, [(*span, bare)])
    if fresh or not new:
        aside = any(one.names for one in new) or all(is_aspect(one.text) for one in fresh)
        return _with_phrase(question, core, led[1]) if led and marked and not aside else None
    edits = [_edit(one, old, earlier, topic, bool(led)) for one in new]
    if all(edits):
        return _edited(question, [one for one in edits if one])
    unplaced = [one for one, edit in zip(new, edits, strict=True) if not edit]
    if led or not any(one.names for one in unplaced):
        added = core if len(unplaced) == len(new) else " ".join(one.text for one in unplaced)
        added = f"for {added}" if not led and unplaced[0].kind in GROUPS else added
        return _added(_edited(question, [one for one in edits if one]), added)
    return None


def _pieces(pack: Pack, core: str, marked: bool) -> list[Piece]:
    """After "and", a capital shows a name."""
    lead = "and " * marked
    found = pieces(pack, lead + core)
    return [replace(one, start=one.start - len(lead), end=one.end - len(lead)) for one in found]


def _with_year(core: str, question: str) -> str:
    year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", question)
    for step, words in _YEAR_STEPS.items() if year else ():
        if year and re.fullmatch(words, core, re.I):
            return str(int(year[0]) + step)
    return core


def _sibling(phrase: str, question: str) -> tuple[int, int] | None:
    """Where the question has one of its kind: "sick leave" for "annual leave", 홍차 for 녹차."""
    words = other_words(question, [])
    *modifiers, head = phrase.split() or [""]
    if len(modifiers) == 1 and not is_aspect(head):
        for before, word in zip([None, *words], words, strict=False):
            if word.text.casefold() == head.casefold():
                joined = before and question[before.end : word.start] == " "
                return before.start if before and joined else word.start, word.end
    alike = [
        one for one in words if len(one.text) == len(phrase) > 1 and one.text[-1] == phrase[-1]
    ]
    return (alike[0].start, alike[0].end) if len(alike) == 1 and is_korean(phrase) else None


def _edit(
    new: Piece, old: list[Piece], earlier: Earlier, topic: Piece | None, led: bool
) -> Edit | None:
    rivals = [one for one in old if one.kind == new.kind]
    if new.kind == "figure:" and not rivals:  # "and 4?" keeps the unit
        figures = [one for one in old if one.kind.startswith("figure:")]
        if len(figures) == 1:
            return figures[0].start, figures[0].end, _NUMBER.sub(new.text, figures[0].text, 1)
    if new.kind == "name" and not rivals and topic and topic.names and not led:
        rivals = [topic]  # a name that the pack does not list
    if not rivals:
        return None
    rival = topic if topic and topic in rivals and not (led and len(rivals) > 1) else rivals[-1]
    of_title = rival.text.casefold() in earlier.title
    if new.names and of_title and (led or new.kind == "name") and earlier.speaks_of([new.text]):
        return None  # the same document speaks of it, so it is a side of the topic and no other
    if (
        led
        and new.names
        and not re.search(r"\b(?:for|in|with|of|at|on) $", earlier.question[: rival.start])
    ):
        return None
    return rival.start, rival.end, new.text


def _with_phrase(question: str, phrase: str, preposition: str) -> str:
    """ "For contractors" takes the place of "for employees", or else joins the question."""
    found = list(
        re.finditer(rf"\b{preposition} (?:(?:an?|the) )?[\w-]+(?: [\w-]+)?(?=\W*$)", question, re.I)
    )
    return _edited(question, [(*found[-1].span(), phrase)]) if found else _added(question, phrase)


def _added(question: str, phrase: str) -> str:
    if language_of(question) == "ko":
        return f"{phrase.removeprefix('for ')} {question}"
    return f"{question.rstrip('?.! ')} {phrase}?"


def _edited(question: str, edits: list[Edit]) -> str:
    merged: dict[tuple[int, int], str] = {}
    for start, end, text in edits:  # "Beta and Gamma" both take the place of "Alpha"
        merged[start, end] = f"{merged[start, end]}, {text}" if (start, end) in merged else text
    for (start, end), text in sorted(merged.items(), reverse=True):
        question = question[:start] + text + question[end:]
    return question
