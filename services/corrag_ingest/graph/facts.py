"""All the facts that a document gives without a model."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from corrag.documents import Document
from corrag.graph.facts import Fact
from corrag_ingest.graph.rows import row_facts
from corrag_ingest.graph.triples import columns_of, is_label, triple_facts

MOST_TRIPLES = 100_000
MOST_CELLS = 20_000
MOST_SECTIONS = 500


def facts_of(document: Document, document_id: str) -> tuple[list[Fact], list[str]]:
    """The facts, and warnings. A table counts whole or not at all: a part would pass for it."""
    title = document.title or PurePath(document_id).stem
    facts = list(islice(_section_facts(document, title), MOST_SECTIONS))
    warnings: list[str] = []
    triples, cells = MOST_TRIPLES, MOST_CELLS
    for table in document.tables:
        size, columns = len(table.rows), columns_of(table)
        if columns and size <= triples:
            found = list(triple_facts(table, columns))
            facts, triples = facts + found, triples - size
            if missed := size - len(found):
                warnings.append(
                    f"{missed} of {size} triples were left out of the graph: each needs an object, "
                    "and a subject and a relation of at most 120 characters."
                )
        elif columns:
            warnings.append(
                f"Table {table.id} is not in the graph, which takes {MOST_TRIPLES:,} triples "
                "from one document. Split the file."
            )
        elif size * len(table.headers) <= cells:
            facts += row_facts(table, title)
            cells -= size * len(table.headers)
        elif cells:
            cells = 0
            warnings.append(
                f"From table {table.id} on, tables are not in the graph, which takes "
                f"{MOST_CELLS:,} cells from one document. They can still be searched and queried."
            )
    return facts, warnings


def _section_facts(document: Document, title: str) -> Iterator[Fact]:
    seen = {(), (title,)}
    for at, passage in enumerate(document.passages if is_label(title) else ()):
        if (path := tuple(passage.section)) not in seen:
            seen.add(path)
            yield Fact("section", title, "has section", passage_at=at)
