"""The document model that every file format is read into. It is stored, so changes must migrate."""

from pydantic import BaseModel


class Merge(BaseModel):
    """Body cells that the source shows as one. Its value is repeated in each of `Table.rows`."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Table(BaseModel):
    """A table, with every value as the source shows it."""

    id: str
    """Unique in its document, and the same each time that the same file is read."""
    title: str = ""
    section: list[str] = []
    page: int | None = None
    page_starts: list[tuple[int, int]] = []
    """For a table that runs over pages: the first row on each later page, and that page."""
    headers: list[list[str]]
    """For each column, its header cells from top to bottom."""
    rows: list[list[str]]
    label_columns: int = 1
    """How many columns, from the left, name a row and do not measure it."""
    parents: list[list[str]] = []
    """For each row, the labels of the rows that it stands under. Empty in a flat table."""
    merges: list[Merge] = []
    unit: str = ""
    """The unit or basis stated for the whole table, such as "in millions" or "m당"."""
    notes: list[str] = []
    """The notes that govern its figures, those that it takes over by reference included."""
    triples: bool = False
    """Its rows are imported triples. They have a direction, so only the graph answers from them."""

    @property
    def columns(self) -> list[str]:
        return [" > ".join(path) for path in self.headers]

    def page_of(self, row: int) -> int | None:
        return next((page for start, page in reversed(self.page_starts) if start <= row), self.page)


class Passage(BaseModel):
    """The unit of search: a few sentences of one section, or the words that lead to a table."""

    text: str
    """For prose, a verbatim slice of `Document.text`, in which a line break ends a sentence."""
    section: list[str] = []
    """The headings above it, outermost first."""
    page: int | None = None
    table_id: str | None = None


class Document(BaseModel):
    title: str = ""
    text: str
    passages: list[Passage]
    """In reading order."""
    tables: list[Table] = []
    routes: list[str] = []
    """The pack's routes that it serves. With none, it serves all."""
    warnings: list[str] = []
    """What could not be read, such as a page that yielded nothing."""
