"""The earlier question again, with one thing changed: "그럼 4mm는?", "and for children?"."""

import re

from corrag.packs import Pack
from corrag.text.language import language_of
from corrag.text.qualifiers import GROUPS
from corrag_memory.follow_ups.earlier import Earlier
from corrag_memory.follow_ups.pieces import Piece, is_aspect, other_words, pieces

_PREPOSITION = re.compile(r"(for|in|with|without|during|at|on|after|before|from|if|when) ", re.I)
_ARTICLE = re.compile(r"^(?:(?:for|in|of|at) )?(?:(?:an?|the) )?", re.I)
_NUMBER = re.compile(r"\d[\d,.]*")

Edit = tuple[int, int, str]


def swapped(
    pack: Pack, core: str, earlier: Earlier, topic: Piece | None, marked: bool
) -> str | None:
    question = earlier.question
    new, old = pieces(pack, core), pieces(pack, question)
    bare = _ARTICLE.sub("", core)
    if all(one.kind == "name" for one in new) and (span := earlier.rival_in_table(bare)):
        return _edited(question, [(*span, bare)])
    fresh = [
        one for one in other_words(core, new) if one.text.casefold() not in question.casefold()
    ]
    led = _PREPOSITION.match(core)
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
