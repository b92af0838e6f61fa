"""A long table's rows as pages of JSON, in which form they travel, are stored and are read."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, cast

from pydantic import TypeAdapter

from corrag.documents import Table

PAGED_CELLS = 200_000
"""A table with more cells than this is paged."""
_PAGE_CELLS = 8_000
_PAGES_KEPT = 16
_ROWS_KEPT = 1_000

Row = list[str]
_ROWS = TypeAdapter(list[Row])


def split(table: Table) -> tuple[Table, Iterator[str]]:
    """A long table without its rows, and its pages. A short one stays whole."""
    rows, step = table.rows, _step(table)
    if len(rows) * len(table.headers) <= PAGED_CELLS:
        return table, iter(())
    starts = range(0, len(rows), step)
    bare = table.model_copy(update={"rows": []})
    if isinstance(rows, PagedRows):
        return bare, map(rows.read, range(len(starts)))
    return bare, (_ROWS.dump_json(rows[start : start + step]).decode() for start in starts)


def attach(table: Table, read: Callable[[int], str], pages: int) -> None:
    """Gives a table back its rows, to be read by their page's number when they are wanted."""
    table.rows = cast(list[Row], PagedRows(read, pages, _step(table)))


def _step(table: Table) -> int:
    return max(1, _PAGE_CELLS // max(1, len(table.headers)))


class PagedRows(Sequence[Row]):
    """Reads like a list of rows, and holds only those last used."""

    def __init__(self, read: Callable[[int], str], pages: int, step: int) -> None:
        self.read, self._pages, self._step = read, pages, step
        # Neither cache refers to `self`, so their rows go as soon as the table does.
        self._page = page = lru_cache(_PAGES_KEPT)(lambda at: _ROWS.validate_json(read(at)))
        self._row = lru_cache(_ROWS_KEPT)(lambda at: page(at // step)[at % step])
        self._count = (pages - 1) * step + len(page(pages - 1))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        for number in range(self._pages):
            yield from self._page(number)

    def __getitem__(self, at: Any) -> Any:
        wanted = range(self._count)[at]
        if isinstance(wanted, int):
            return self._row(wanted)
        if wanted.step != 1 or not wanted:
            return list(map(self._row, wanted))
        first, skipped = divmod(wanted.start, self._step)
        pages = map(self._page, range(first, wanted[-1] // self._step + 1))
        return [row for page in pages for row in page][skipped : skipped + len(wanted)]
