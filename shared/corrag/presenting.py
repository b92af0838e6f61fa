"""What to show of an answer beside its text, wherever it is shown."""

from corrag.schemas import Answer, Citation, Table


def remarks(answer: Answer) -> list[str]:
    return [one for one in [answer.reason, *answer.notices] if one and one not in answer.text]


def places(answer: Answer) -> list[str]:
    """Where its sources stand, each once."""
    cited = list(dict.fromkeys(map(_place, answer.citations)))
    return cited or list(dict.fromkeys(one.document_id for one in answer.cells))


def answering_cells(answer: Answer, table: Table) -> set[tuple[int, int]]:
    here = (table.document_id, table.table_id)
    return {
        (one.row, one.column) for one in answer.cells if (one.document_id, one.table_id) == here
    }


def telling_rows(answer: Answer, table: Table, most: int) -> list[tuple[int, list[str]]]:
    """By position: every row of a short table, and of a long one those that answer."""
    rows, marked = list(enumerate(table.rows, table.offset)), answering_cells(answer, table)
    if len(rows) > most and marked:
        wanted = {row for row, _ in marked}
        return [(at, row) for at, row in rows if at in wanted]
    return rows[:most]


def _place(citation: Citation) -> str:
    page = citation.page and f"p. {citation.page}"
    parts = [citation.document_id, citation.section, page, citation.effective_date]
    return ", ".join(str(part) for part in parts if part)
