"""An answer, for a terminal."""

import re

from rich import box
from rich.console import Console
from rich.table import Table

from corrag import schemas
from corrag.presenting import answering_cells, places, remarks, telling_rows

_ROWS_SHOWN = 60
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A document must not send escape sequences to the terminal."""
    return _CONTROLS.sub("", text)


def show_answer(console: Console, answer: schemas.Answer, typed: bool = False) -> None:
    """With `typed`, choices are numbered, to be typed as the next question."""
    if answer.resolved_question:
        console.print(printable(f"({answer.resolved_question})"), style="dim")
    console.print(printable(answer.text), style="bold", soft_wrap=True)
    for remark in remarks(answer):
        console.print(printable(remark), style="yellow")
    for table in answer.tables:
        console.print(_grid(answer, table))
    for one in answer.calculations:
        console.print(printable(f"  {one.formula} = {one.result}"))
    for number, choice in enumerate(answer.choices, 1):
        how = f"{number}." if typed else f"--choice {choice.id}  "
        console.print(printable(f"  {how} {choice.label}"))
    for number, place in enumerate(places(answer), 1):
        console.print(printable(f"  [{number}] {place}"), style="cyan")
    if answer.facts_used:
        console.print(printable(f"  for: {', '.join(one.value for one in answer.facts_used)}"))
    steps = f", steps: {', '.join(one.tool for one in answer.steps)}" if answer.steps else ""
    cached = "from the cache" if answer.cache != "miss" else f"rounds: {len(answer.rounds)}"
    console.print(
        printable(f"  {answer.status}, score {answer.score:.2f}, {cached}{steps}"), style="dim"
    )


def _grid(answer: schemas.Answer, table: schemas.Table) -> Table:
    marked, rows = answering_cells(answer, table), telling_rows(answer, table, _ROWS_SHOWN)
    shown = f"{len(rows)} of {table.total_rows} rows" if len(rows) < table.total_rows else None
    grid = Table(title=printable(table.title), caption=shown, box=box.SIMPLE_HEAD)
    for column in table.columns:
        grid.add_column(printable(column), overflow="fold")
    for at, row in rows:
        grid.add_row(
            *(printable(f"[{text}]" if (at, n) in marked else text) for n, text in enumerate(row))
        )
    return grid
