"""A table as text: in full for its document, and as the words by which search finds it."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, filterfalse, islice

from corrag.documents import Passage, Table
from corrag.table_figures import is_blank, is_figure
from corrag.table_views import closed_up, row_line
from corrag.text.tokens import count_tokens

PASSAGE_TOKENS = 260
LEAD_TOKENS = 110
"""The share of each passage that repeats the title and the headers."""
PHRASE_CHARACTERS = 160
MOST_PHRASES = 50_000
"""The different cells of one table that search can find. Each costs time to embed."""
SAMPLED_PHRASES = 200


def table_text(table: Table) -> str:
    head = [table.title] if table.title not in table.section else []
    columns = [row_line(table.columns)] if any(table.headers) else []
    return "\n".join(filter(None, [*head, *columns, *map(row_line, table.rows)]))


def table_passages(table: Table) -> list[Passage]:
    """The title, headers, row labels and worded cells. Figures are left to the table itself."""
    header_cells = (text for path in table.headers for text in path)
    heading = list(_phrases([table.title, table.unit, *header_cells]))
    lead = next(_packed(heading, LEAD_TOKENS), [])
    rest = [*heading[len(lead) :], *_phrases(_row_words(table))]
    room = PASSAGE_TOKENS - count_tokens("; ".join(lead)) - 1
    texts = ["\n".join(filter(None, map("; ".join, (lead, part)))) for part in _packed(rest, room)]
    return [
        Passage(text=text, section=table.section, page=table.page, table_id=table.id)
        for text in texts or ["; ".join(lead)]
        if text
    ]


def _row_words(table: Table) -> Iterator[str]:
    passed = _passed_over(table)
    kept = [at for at in range(len(table.headers)) if at not in passed]
    sample = ((at, text) for row in table.rows[:SAMPLED_PHRASES] for at, text in enumerate(row))
    rest = ((at, row[at]) for row in islice(table.rows, SAMPLED_PHRASES, None) for at in kept)
    labels = table.label_columns
    return (text for at, text in chain(sample, rest) if at < labels or not is_figure(text))


def _passed_over(table: Table) -> set[int]:
    """Those of only figures, and those with more different words than there is room for."""
    if len(table.rows) * len(table.headers) <= MOST_PHRASES:
        return set()
    counts = {at: _different_words(table, at) for at in range(len(table.headers))}
    order = sorted(counts, key=counts.__getitem__)
    totals = accumulate(counts[at] for at in order)
    return {
        at for at, total in zip(order, totals, strict=True) if total > MOST_PHRASES or not total
    }


def _different_words(table: Table, at: int) -> int:
    texts = {row[at] for row in table.rows}
    words = texts if at < table.label_columns else filterfalse(is_figure, texts)
    return sum(1 for _ in islice(words, MOST_PHRASES + 1))


def _phrases(texts: Iterable[str]) -> Iterator[str]:
    """Each text once, closed up if it is letter-spaced, and cut between words if it is long."""
    for text in dict.fromkeys(texts):
        if is_blank(text):
            continue
        text = closed_up(text)
        while len(text) > PHRASE_CHARACTERS:
            cut = text.rfind(" ", 1, PHRASE_CHARACTERS) + 1 or PHRASE_CHARACTERS
            yield text[:cut].strip()
            text = text[cut:]
        yield text


def _packed(phrases: list[str], room: int) -> Iterator[list[str]]:
    part: list[str] = []
    used = 0
    for phrase in phrases:
        size = count_tokens(f"{phrase}; ")
        if part and used + size > room:
            yield part
            part, used = [], 0
        part.append(phrase)
        used += size
    if part:
        yield part
