"""Answers a spreadsheet of questions."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rich.console import Console
from rich.progress import track

from corrag.errors import CorragError, Forbidden, InvalidInput, NotFound, Unauthorized
from corrag.presenting import places, remarks
from corrag.schemas import Answer
from corrag_cli.sheets import read_sheet, write_sheet

COLUMNS = ["status", "answer", "remarks", "sources", "quotes", "score", "answer_id"]
_AT_ONCE, _TRIES = 4, 4

Ask = Callable[[str, str | None], Answer]
"""Takes the question and its user."""


def answer_sheet(source: Path, target: Path, ask: Ask, console: Console) -> Counter[str]:
    """Every row keeps its own columns. One that fails says so, and the others go on."""
    sheet = read_sheet(source)
    if target.exists() and target.samefile(source):
        raise InvalidInput("--out names the file of questions itself.")
    if not target.parent.is_dir():
        raise InvalidInput(f"There is no folder {target.parent}.")
    taken = {name.casefold() for name in sheet.header}
    done = [[*sheet.header, *(f"corrag_{one}" if one in taken else one for one in COLUMNS)]]

    def answered(row: list[str]) -> list[str]:
        user = None if sheet.user is None else row[sheet.user] or None
        return [*row, *_columns(ask, row[sheet.question], user)]

    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        rows = pool.map(answered, sheet.rows)
        done.extend(track(rows, "Asking", len(sheet.rows), console=console, transient=True))
    finally:  # what was answered before Ctrl-C is kept
        pool.shutdown(cancel_futures=True)
        if len(done) > 1:
            write_sheet(target, done)
    return Counter(row[len(sheet.header)] for row in done[1:])


def _columns(ask: Ask, question: str, user: str | None) -> list[str]:
    if not question:
        return ["blank", *[""] * (len(COLUMNS) - 1)]
    try:
        answer = _patiently(ask, question, user)
    except (Unauthorized, Forbidden, NotFound):  # every other row would fail too
        raise
    except CorragError as error:
        return ["error", "", str(error), *[""] * (len(COLUMNS) - 3)]
    choices = [f"{one.id}: {one.label}" for one in answer.choices]
    lists = ([*remarks(answer), *choices], places(answer), [one.quote for one in answer.citations])
    return [answer.status, answer.text, *map("\n".join, lists), f"{answer.score:.2f}", answer.id]


def _patiently(ask: Ask, question: str, user: str | None) -> Answer:
    for _ in range(_TRIES - 1):
        try:
            return ask(question, user)
        except CorragError as error:
            if error.status not in (429, 503):
                raise
            time.sleep(error.retry_after or 1)
    return ask(question, user)
