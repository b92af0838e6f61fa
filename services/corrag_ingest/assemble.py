"""Puts a reader's blocks together as a document: its text, its tables and its passages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from corrag.documents import Document, Passage, Table
from corrag.errors import InvalidInput
from corrag_ingest.blocks import Block, Cell, Content, Grid, Heading, Paragraph
from corrag_ingest.decoding import clean
from corrag_ingest.graph.triples import columns_of
from corrag_ingest.passages import split_passages
from corrag_ingest.tables import shape_tables, table_passages, table_text

Part = Heading | Paragraph | Table


def assemble(content: Content, title: str = "") -> Document:
    parts = _shaped([_cleaned(block) for block in content.blocks])
    content = replace(content, blocks=[])  # a long table's cells make room for its text
    passages = list(_passages(parts))
    if not passages:
        raise InvalidInput(" ".join(["The file holds no text.", *content.warnings[:3]]))
    tables = [part for part in parts if isinstance(part, Table)]
    for table in tables:
        table.triples = columns_of(table) is not None
    return Document(
        title=clean(title or content.title).strip() or _opening_heading(parts),
        text="\n".join(table_text(one) if isinstance(one, Table) else one.text for one in parts),
        passages=passages,
        tables=tables,
        warnings=[clean(warning) for warning in content.warnings],
    )


def _cleaned(block: Block) -> Block:
    if not isinstance(block, Grid):
        text = clean(block.text)
        return block if text == block.text else replace(block, text=text)
    rows = [_cleaned_row(row) for row in block.rows]
    return Grid(rows, clean(block.caption), block.page)


def _cleaned_row(row: list[Cell]) -> list[Cell]:
    whole = " ".join([cell.text for cell in row])
    return row if clean(whole) == whole else [replace(one, text=clean(one.text)) for one in row]


def _shaped(blocks: list[Block]) -> Sequence[Part]:
    prose = [block for block in blocks if not isinstance(block, Grid)]
    return prose if len(prose) == len(blocks) else shape_tables(blocks)


def _passages(parts: Sequence[Part]) -> Iterator[Passage]:
    path: list[Heading] = []
    bare = False  # nothing stands under the last heading, so no passage carries its words
    for _, group in groupby(parts, key=lambda part: isinstance(part, Paragraph) or id(part)):
        run = list(group)
        first = run[0]
        if isinstance(first, Heading):
            if bare and first.level <= path[-1].level:
                yield from _heading_alone(path)
            path, bare = [*(one for one in path if one.level < first.level), first], True
            continue
        if isinstance(first, Table):
            found = table_passages(first)
        else:
            found = split_passages([one for one in run if isinstance(one, Paragraph)], _names(path))
        bare = bare and not found
        yield from found
    if bare:
        yield from _heading_alone(path)


def _heading_alone(path: list[Heading]) -> list[Passage]:
    return split_passages([Paragraph(path[-1].text, path[-1].page)], _names(path[:-1]))


def _names(path: list[Heading]) -> list[str]:
    return [" ".join(heading.text.split()) for heading in path if heading.text.strip()]


def _opening_heading(parts: Sequence[Part]) -> str:
    """The heading that opens the document, if no other is of its level."""
    first = next(part for part in parts if isinstance(part, Table) or part.text.strip())
    if not isinstance(first, Heading):
        return ""
    peers = sum(isinstance(part, Heading) and part.level <= first.level for part in parts)
    return " ".join(first.text.split()) if peers == 1 else ""
