"""An answer as the Markdown that chat front ends show."""

import re

from corrag import schemas
from corrag.presenting import answering_cells, places, remarks, telling_rows
from corrag.text import phrases

_ACTIVE = re.compile(r"[\\`*\[\]|]|<(?=[A-Za-z/!?])|(?<!\w)_|~(?=.*~)|\$(?=.*\$)|^[#>]", re.M)


def as_markdown(answer: schemas.Answer, question: str) -> str:
    """Its text, then its choices, the rows that answer it, remarks and sources."""
    blocks = [_inert(answer.text).replace("\n", "  \n").replace("  \n  \n", "\n\n")]
    blocks += ["\n".join(f"{n}. {_inert(one.label)}" for n, one in enumerate(answer.choices, 1))]
    blocks += [_rows(answer, table) for table in answer.tables]
    blocks += [f"> {_inert(one)}" for one in remarks(answer)]
    sources = [f"- {_inert(one)}" for one in places(answer)]
    blocks += ["\n".join([phrases.SOURCES.to(question), *sources])] if sources else []
    return "\n\n".join(filter(None, blocks))


def _rows(answer: schemas.Answer, table: schemas.Table) -> str:
    marked = answering_cells(answer, table)
    rows = [
        [f"**{_cell(text)}**" if (at, n) in marked else _cell(text) for n, text in enumerate(row)]
        for at, row in telling_rows(answer, table, most=12)
    ]
    lines = [list(map(_cell, table.columns)), ["---"] * len(table.columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(text: str) -> str:
    return _inert(" ".join(text.split()))


def _inert(text: str) -> str:
    """A document must not make the front end load an image, or show a link under another name."""
    return _ACTIVE.sub(r"\\\g<0>", text)
