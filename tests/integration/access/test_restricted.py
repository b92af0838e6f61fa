"""Restricted documents: who may write them, and that SQL hides them whatever the index says."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from corrag.store.schema import passages
from corrag_retrieve.backlog import STORED, Backlog
from corrag_retrieve.corpus import Corpus
from support.workbench import Workbench

OPEN, PAY = "Item,Sales\ntea,5\nrice,7\n", "Item,Sales\nzanthorex,48213\nrice,917\n"


def put(api, **metadata):
    document = {"id": "pay", "text": "Secret.", "metadata": metadata}
    return api.post("/v1/collections/a/documents", json={"documents": [document]})


def test_a_restricted_document_is_written_only_by_its_groups(admin):
    member, outsider = (admin.make(role="write", groups=[one]) for one in ("hr", "sales"))
    assert put(outsider, groups="hr").status_code == 403
    assert put(member, groups="hr, legal").status_code == 202
    assert put(outsider, groups="sales").status_code == put(outsider, groups=[]).status_code == 409
    assert outsider.delete("/v1/collections/a/documents/pay").status_code == 404
    assert put(member, groups=["hr", "가" * 700]).status_code == 422


def test_a_replacement_does_not_open_a_document_by_oversight(admin):
    put(admin, groups="hr")
    forgetful = put(admin)
    assert (forgetful.status_code, "access_groups" in forgetful.text) == (409, True)
    assert put(admin, access_groups="").status_code == 202


@pytest.fixture
def desk(database):
    desk = Workbench(database)
    desk.add("open.csv", OPEN)
    desk.add("pay.csv", PAY, groups="hr, 100%")
    return desk


def bench_of(desk, groups):
    bench = desk.bench()
    scope = bench.corpus.scope.model_copy(update={"groups": groups})
    return replace(bench, corpus=Corpus(desk.database, scope))


@pytest.mark.parametrize(
    ("groups", "documents"),
    [(None, 2), (["hr"], 2), (["100%", "x"], 2), ([], 1), (["h"], 1), (["%"], 1), (["h_"], 1)],
)
def test_sql_has_the_last_word(desk, groups, documents):
    corpus = bench_of(desk, groups).corpus
    with desk.database.read() as connection:
        found = corpus.passages(connection.scalars(select(passages.c.id)).all())
    assert {one.evidence.document_id for one in found.values()} == set(corpus.visible().values())
    assert len(corpus.visible()) == documents


def test_the_vocabulary_holds_only_what_may_be_read(desk):
    backlog = Backlog(desk.database)
    rows = backlog._passages(list(desk.bench().corpus.visible()), STORED, 100)
    words = {"open.csv": {"ric": "rice"}, "pay.csv": {"ric": "ricin", "zan": "zanthorex"}}
    rows = list({row.document_id: row for row in rows}.values())
    backlog.mark_worded(rows, [words[row.document_id] | {"": ""} for row in rows])
    inside, outside = (bench_of(desk, groups).corpus for groups in (["hr"], []))
    assert (inside.counts(["ric", "zan"]), inside.size) == ({"ric": 2, "zan": 1}, 2)
    assert (outside.counts(["ric", "zan"]), outside.size) == ({"ric": 1, "zan": 0}, 1)
    assert inside.words_like("ricen") == {"rice": 1, "ricin": 1}
    assert outside.words_like("ricen") == {"rice": 1}
