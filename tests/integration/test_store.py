"""One suite for SQLite and PostgreSQL: the records, and the indexer that works from them."""

import contextlib
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, select

from corrag.documents import Document, Passage, Table
from corrag.errors import InvalidInput, NotFound, Withdrawn
from corrag.messages import Message
from corrag.schemas import Answer
from corrag.settings import Settings
from corrag.store import jobs, schema
from corrag.store.collections import Collections
from corrag.store.library import Library
from corrag.store.parking import Parking
from corrag.store.schema.jobs import unfinished
from corrag.store.uploads import Upload, Uploads
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.backlog import Backlog
from corrag_retrieve.index import Where
from corrag_retrieve.index.edge import EdgeIndex
from corrag_retrieve.indexer import Indexer
from support.chat_server import DIMENSIONS, embedding


class Embedder:
    def __init__(self, name):
        self.name = name

    def query(self, text):
        return embedding(self.name, text)

    def passages(self, texts):
        return [self.query(text) for text in texts]


class Records:
    """A collection, with the steps that the gateway, ingest and retrieve take on it."""

    def __init__(self, database, analyzer, folder):
        self.database, self.analyzer, self.folder = database, analyzer, folder
        self.collections, self.library = Collections(database), Library(database)
        self.uploads, self.jobs = Uploads(database), jobs.Jobs(database)
        self.backlog = Backlog(database)
        self.collection = self.collections.put("t", "c")
        self.forgotten = []
        self.open_index("first")

    def open_index(self, name):
        self.index = EdgeIndex(self.folder / name, DIMENSIONS)
        parts = (self.index, self.analyzer, Embedder(name), self.forgotten.append)
        self.indexer = Indexer(self.backlog, *parts)
        self.indexer.open()

    def accept(self, text, name="a", **details):
        upload = Upload(name, text.encode(), **details)
        return self.uploads.accept(self.collection, [upload], Message(), 60).job_id

    def parse(self, job_id):
        revision_ids = self.uploads.unparsed(job_id)
        for revision_id in revision_ids:
            self.uploads.store(revision_id, document(self.uploads.load(revision_id).file.decode()))
        self.jobs.release(job_id)
        return revision_ids

    def settle(self):
        while self.indexer.step():
            pass

    def add(self, text, name="a", **details):
        [revision_id] = self.parse(self.accept(text, name, **details))
        self.settle()
        return revision_id

    def remove(self, name="a"):
        return self.uploads.remove(self.collection, name, 60)

    def job(self, kind="ask", timeout=60, **details):
        with self.database.write() as connection:
            return jobs.create(connection, "t", kind, Message(), timeout, **details).ticket

    def text(self, name="a"):
        return self.library.document(self.collection.id, name).text

    def state(self, job_id):
        return self.uploads.status(job_id)[1][0].state

    def version(self):
        return self.collections.version(self.collection.id)

    def rows(self, *tables):
        with self.database.read() as connection:
            return [row for table in tables for row in connection.execute(select(table))]

    def terms(self):
        return {row.term: row.passages for row in self.rows(schema.terms)}

    def everything(self):
        return repr(self.rows(*schema.metadata.sorted_tables))


def document(text):
    table = Table(id="t1", headers=[["name"]], rows=[[text[:20]]])
    passages = [Passage(text=line) for line in text.splitlines()]
    return Document(text=text, passages=passages, tables=[table])


def at_once(action, times=8):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda _: action(), range(times)))


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


@pytest.fixture
def records(database, analyzer, tmp_path):
    opened = Records(database, analyzer, tmp_path / "index")
    yield opened
    opened.index.close()


def test_the_migration_equals_the_schema(database):
    database.migrate()
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_collections_belong_to_a_tenant_and_keep_their_pack(database):
    collections = Collections(database)
    first = collections.put("t", "약", "medical")
    assert collections.put("t", "약") == collections.put("t", "약", "medical") == first
    assert collections.put("t", "약", "general").version > first.version
    assert collections.describe("other") == []
    with pytest.raises(NotFound):
        collections.get("other", "약")


def test_of_many_rivals_one_spends_a_ticket_and_one_finishes(records):
    ticket = records.job()
    assert sum(at_once(lambda: records.jobs.claim(ticket))) == 1
    assert records.jobs.claim(ticket.next())
    assert sum(at_once(lambda: records.jobs.finish(ticket.job_id, "done"))) == 1
    assert not records.jobs.fail(ticket.job_id, InvalidInput("late").problem())
    assert records.jobs.get("t", ticket.job_id).result == "done"
    with pytest.raises(NotFound):
        records.jobs.get("other", ticket.job_id)


def test_a_new_attempt_voids_the_old_tickets(records):
    ticket, _fresh = records.job(lease=-1), records.job()
    assert [one.job_id for one in records.jobs.due(time.time())] == [ticket.job_id]
    row = records.jobs.get("t", ticket.job_id)
    [winner] = filter(None, at_once(lambda: records.jobs.restart(row)))
    assert not records.jobs.claim(ticket)
    assert records.jobs.claim(winner)


def test_the_same_document_twice_changes_nothing(records):
    job_ids = at_once(lambda: records.accept("apple pie"))
    assert sum(not records.uploads.status(one)[1][0].unchanged for one in job_ids) == 1
    [revision_id] = records.uploads.unparsed(job_ids[0])
    at_once(lambda: records.uploads.store(revision_id, document("apple pie")))
    records.settle()
    version = records.version()
    assert records.parse(records.accept("apple pie")) == []
    records.settle()
    assert (records.version(), records.index.count()) == (version, 1)
    assert records.terms() == {"": 1, "appl": 1, "pie": 1}


def test_a_replaced_revision_stays_until_its_successor_is_found_and_then_leaves_nothing(records):
    records.add("quince pie\nquince jam", metadata={"tag": "quince"})
    version, job_id = records.version(), records.accept("plum pie")
    records.parse(job_id)
    assert "quince" in records.text()
    assert records.backlog.jobs(settled=False) == [job_id]
    records.settle()
    assert records.text() == "plum pie"
    assert "quinc" not in records.everything()
    assert records.terms() == {"": 1, "plum": 1, "pie": 1}
    assert (records.index.count(), records.forgotten) == (1, [records.collection.id])
    assert records.version() > version
    assert not records.backlog.jobs(settled=False)


def test_the_last_accepted_revision_wins_whichever_is_parsed_first(records):
    earlier, later = records.accept("early"), records.accept("late")
    for job_id in (later, earlier):
        records.parse(job_id)
        records.settle()
    assert (records.text(), records.state(earlier)) == ("late", "removed")


@pytest.mark.parametrize("steps", range(3))
def test_a_delete_overtakes_an_upload_at_any_stage(records, steps):
    job_id = records.accept("quince")
    [revision_id] = records.uploads.unparsed(job_id)
    for step in [lambda: records.parse(job_id), records.indexer.step][:steps]:
        step()
    records.remove()
    with pytest.raises(NotFound):
        records.text()
    records.settle()
    records.uploads.store(revision_id, document("quince"))
    records.settle()
    assert "quinc" not in records.everything()
    assert (records.index.count(), records.state(job_id)) == (0, "removed")


def test_rival_uploads_deletes_and_answers_neither_deadlock_nor_leave_anything(records):
    def churn(number):
        job_id = records.accept(f"quince {number}")
        for revision_id in records.uploads.unparsed(job_id):
            records.uploads.store(revision_id, document("quince"))
            with contextlib.suppress(Withdrawn):
                records.jobs.finish(records.job().job_id, answer_from(a="quince"), [revision_id])
        if number % 3 == 0:
            with contextlib.suppress(NotFound):
                records.remove()

    with ThreadPoolExecutor(8) as pool:
        rivals = [pool.submit(churn, number) for number in range(48)]
        while not all(one.done() for one in rivals):
            records.indexer.step()
    assert [one.exception() for one in rivals] == [None] * len(rivals)
    records.add("plum")
    assert "quinc" not in records.everything()
    assert records.index.count() == 1


def test_a_failed_revision_leaves_the_one_before_it_in_force(records):
    records.add("good")
    job_id = records.accept("quince", title="quince")
    records.uploads.reject(*records.uploads.unparsed(job_id), InvalidInput("damaged").problem())
    records.settle()
    assert (records.text(), records.state(job_id)) == ("good", "failed")
    assert "quince" not in records.everything()


def test_a_file_is_abandoned_once_no_job_awaits_it(records):
    first, second = records.accept("text"), records.accept("text")
    records.jobs.fail(first, InvalidInput("lost").problem())
    assert records.uploads.abandoned() == []
    records.jobs.fail(second, InvalidInput("lost").problem())
    assert records.uploads.abandoned() == records.uploads.unparsed(first) != []


def answer_from(**texts):
    evidence = [{"document_id": name, "text": text, "score": 1} for name, text in texts.items()]
    return Answer(status="answered", text="Yes.", evidence=evidence).model_dump_json()


def test_an_answer_loses_the_text_of_a_source_that_goes_and_cannot_be_stored_after_it(records):
    source, other = records.add("quince"), records.add("plum", "b")
    marked, kept, late = (records.job().job_id for _ in range(3))
    records.jobs.finish(marked, answer_from(a="quince", b="plum"), [source, other])
    records.jobs.finish(kept, answer_from(b="plum"), [other])
    records.remove()
    with pytest.raises(Withdrawn):
        records.jobs.finish(late, answer_from(a="quince"), [source])
    records.settle()
    assert "quinc" not in records.everything()
    answer = Answer.model_validate_json(records.jobs.get("t", marked).result)
    assert (answer.text, answer.changed_sources) == ("Yes.", {"a": "deleted"})
    assert records.jobs.get("t", kept).result == answer_from(b="plum")
    assert records.jobs.get("t", late).state == "running"


def test_a_parked_upload_keeps_its_file_and_a_parked_revision_is_left_alone(records):
    unread = records.accept("text")
    records.jobs.fail(unread, InvalidInput("parked").problem(), parked=1)
    assert records.uploads.abandoned() == []
    [revision_id] = records.parse(job_id := records.accept("hemlock", "b"))
    with records.database.write() as connection:
        connection.execute(insert(unfinished).values(revision_id=revision_id, tries=3, parked=True))
    records.jobs.fail(job_id, InvalidInput("parked").problem(), parked=1)
    assert (records.backlog.pending(), records.indexer.step()) == (False, False)
    Parking(records.database).replay(records.jobs.get("t", job_id), Settings())
    records.settle()
    assert records.state(job_id) == "ready"


def test_old_jobs_take_the_ids_of_deleted_documents_with_them(records):
    records.add("text", "private-name")
    records.remove("private-name")
    records.settle()
    for job_id in records.backlog.jobs(settled=True):
        records.jobs.finish(job_id)
    running, _stranded = records.job(), records.job("search", timeout=-100)
    records.jobs.forget_before(time.time())
    assert [row.id for row in records.rows(schema.jobs)] == [running.job_id]
    assert "private-name" not in records.everything()


def test_a_large_document_goes_in_and_out_in_batches_and_blocks_no_small_one(records):
    large = records.accept("\n".join(f"line {n}" for n in range(10_001)), "large")
    records.parse(large)
    assert sorted(row.position for row in records.rows(schema.passages)) == list(range(10_001))
    small = records.accept("small")
    records.parse(small)
    while records.state(small) != "ready":
        assert records.indexer.step()
    assert records.state(large) == "parsed"
    records.remove("large")
    records.settle()
    assert (records.index.count(), records.terms()) == (1, {"": 1, "small": 1})


def test_more_documents_than_the_indexer_looks_at_are_all_indexed(records):
    files = [Upload(f"d{n}", b"text" if n % 2 else b"") for n in range(300)]
    job_id = records.uploads.accept(records.collection, files, Message(), 60).job_id
    records.parse(job_id)
    records.settle()
    progress, documents = records.uploads.status(job_id)
    assert (progress, {one.state for one in documents}) == (1, {"ready"})


@pytest.mark.parametrize("event", ["lost", "emptied", "changed"])
def test_the_index_is_rebuilt_from_sql_and_never_mixes_vectors(records, event):
    records.add("apple pie\nplum jam")
    terms, name = records.terms(), "second" if event == "changed" else "first"
    if event == "emptied":
        records.index.create()
    records.index.close()
    if event == "lost":
        shutil.rmtree(records.folder)
    records.open_index(name)

    def nearest():
        return records.index.by_meaning(
            embedding(name, "plum jam"), Where(records.collection.id), 1
        )

    assert (records.index.count(), nearest()) == (2, {})
    records.settle()
    assert list(nearest().values()) == [pytest.approx(1, abs=1e-4)]
    assert records.terms() == terms
    assert [path.name for path in records.folder.iterdir()] == [name]


def test_an_intact_index_is_not_rebuilt(records):
    records.add("apple pie")
    records.index.close()
    records.open_index("first")
    assert not records.indexer.step()
