"""A table too long for one body, from the parsing child to a query and to its removal."""

from contextlib import closing

import pytest
from sqlalchemy import delete, func, select

from corrag.store.library import Library
from corrag.store.schema import passages, tables
from corrag.store.schema.pages import table_pages
from corrag_ingest.sandbox import Sandbox
from support.workbench import Workbench

ROWS = [[f"A{at:05}", ("East", "West")[at % 2], "1", f"{at}.25"] for at in range(50_500)]
TEXT = "\n".join(map(",".join, [["Order", "Region", "Units", "Amount"], *ROWS]))


@pytest.fixture(scope="module")
def parsed():
    with closing(Sandbox(600, 1024)) as sandbox:
        return sandbox.parse(TEXT.encode(), "orders.csv")


def test_a_long_table_leaves_the_parsing_child_in_pages(parsed):
    (table,) = parsed.tables
    assert not isinstance(table.rows, list)
    assert list(table.rows) == ROWS
    for at in (
        0,
        -1,
        2_000,
        slice(1_999, 4_001),
        slice(50_000, 60_000),
        slice(9, 3),
        slice(5, 0, -2),
    ):
        assert table.rows[at] == ROWS[at]


def test_a_long_table_is_stored_in_pages_and_queried_whole(database, parsed):
    def count(table):
        with database.read() as connection:
            return connection.scalar(select(func.count()).select_from(table))

    work = Workbench(database)
    handle = work.add("orders.csv", TEXT, parsed=parsed)
    assert count(table_pages) > 1
    assert count(passages) < 20
    (shown,) = Library(database).document(work.collection.id, "orders.csv").tables
    assert (shown.rows, shown.total_rows) == (ROWS[:1_000], len(ROWS))

    found = work.call("query_data", table=handle, select="sum(Amount)", where={"Region": "west"})
    assert found.findings[0].calculations[0].result == f"{25_250**2 + 6_312}.5"
    found = work.call("query_data", table=handle, select="Amount", where={"Order": "a50499"})
    assert [(one.row, one.value) for one in found.findings[0].cells] == [(50_499, "50499.25")]

    with database.write() as connection:
        connection.execute(delete(tables))
    assert count(table_pages) == 0
