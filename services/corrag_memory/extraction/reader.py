"""Reads a message clause by clause."""

import re

from corrag.packs import Pack
from corrag.packs.patterns import Form, compiled, loosened
from corrag.packs.profile import Statement
from corrag.schemas import Fact
from corrag.text.sentences import sentences


def subject_of(pack: Pack, text: str, subject: str | None = None) -> str | None:
    for person in re.finditer(r"(?i)\bmy (mother|father|patient)|\bI\b", text):
        subject = person[1]
    return subject


def extract(pack: Pack, text: str, subject: str | None = None) -> list[Statement]:
    found: list[tuple[str, str, str, str]] = []
    for quote in sentences(text):
        for m in pack.mentions(quote):
            for form in map(Form.parse, pack.slots[m.slot].forms):
                before = compiled(form.before + " ?$").search(quote, 0, m.start)
                if before and compiled(r"\S? ?" + form.after).match(quote, m.end):
                    found.append((m.slot, quote[m.start : m.end], m.concept, quote))
        for name, slot in pack.slots.items():
            matches = (compiled(loosened(pattern)).search(quote) for pattern in slot.patterns)
            found += [(name, match["value"], name, quote) for match in matches if match]
    return [
        Statement(
            Fact(slot=s, value=v, concept=c, quote=q, about=subject_of(pack, q, subject)), True
        )
        for s, v, c, q in found
    ]
