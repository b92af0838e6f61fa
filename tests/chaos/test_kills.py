"""SIGKILL under load: nothing is lost, nothing is doubled, and nobody waits long."""

import itertools
import os
import time
from concurrent.futures import ThreadPoolExecutor

from chaos.load import Load
from chaos.rig import FULL
from corrag.routes import WORKERS

EACH = [(name,) for name in (*WORKERS, "gateway", "redis", "empty redis")]
IN_GROUPS = [
    ("generate", "cache", "gateway"),
    ("ingest", "retrieve", "refine", "memory"),
    ("coordinator", "empty redis"),
]
ROUNDS, QUESTIONS = (EACH * 2, 100) if FULL else (IN_GROUPS, 30)
CLIENTS = 12
BOUND = float(os.environ.get("CORRAG_TEST_RECOVERY_SECONDS", 15))


def await_work_in(rig, service):
    """A kill tells most when its victim has a job in hand. That cannot always be caught."""
    held = "SELECT 1 FROM jobs WHERE state = 'running' AND task LIKE ?"
    patience = time.monotonic() + 1
    while not rig.sql(held, f"{service}.%") and time.monotonic() < patience:
        time.sleep(0.002)


def one_round(rig, load, victims):
    """The answers, the documents, and the longest wait for an answer once all was back."""
    started = time.time()
    with ThreadPoolExecutor(CLIENTS) as askers, ThreadPoolExecutor() as writers:
        asked = [askers.submit(load.ask) for _ in range(QUESTIONS)]
        uploads = [writers.submit(load.upload)]
        asked[QUESTIONS // 10].result()
        uploads.append(writers.submit(load.upload))
        await_work_in(rig, victims[0])
        killed = time.time()
        rig.crash(victims)
        back = time.time()
    [(waited, hit)] = rig.sql(
        "SELECT max(moment - max(created, ?)), sum(attempt > 0) FROM jobs"
        " JOIN endings ON job_id = id WHERE kind = 'ask' AND created > ?",
        back,
        started,
    )
    print(
        f"{' + '.join(victims)}: back in {back - killed:.1f} s, {hit} questions started again, "
        f"longest wait after that {max(waited, 0):.1f} s"
    )
    return [one.result() for one in asked], [one.result() for one in uploads], waited


def test_kills_lose_and_double_nothing(rig):
    load = Load(rig)
    for _ in range(4):
        load.ask()
    print()
    started = time.time()
    asked, uploaded, waits = zip(*(one_round(rig, load, one) for one in ROUNDS), strict=True)
    answers = {one["id"]: one for one in itertools.chain(*asked)}
    documents = [name for batch in itertools.chain(*uploaded) for name in batch]

    count = "SELECT count(*) FROM endings WHERE job_id = id"
    jobs = dict(rig.sql(f"SELECT id, ({count}) FROM jobs WHERE kind='ask' AND created>?", started))
    endings = list(jobs.values())
    print(
        f"{len(answers)} questions, {len(documents)} documents, {sum(map(len, ROUNDS))} kills: "
        f"{endings.count(0)} lost, {sum(one > 1 for one in endings)} doubled, "
        f"longest wait {max(waits):.1f} s (bound {BOUND:.0f} s)"
    )
    assert len(answers) == QUESTIONS * len(ROUNDS)
    assert jobs == dict.fromkeys(answers, 1)
    assert all(rig.ended(job_id)["answer"] == answer for job_id, answer in answers.items())
    assert_indexed_once(rig, load.notes, documents)
    assert rig.http.get("/v1/parked").json() == []
    assert max(waits) <= BOUND


def assert_indexed_once(rig, collection, documents):
    """In SQL, in the term counts, and, for a sample, in the index."""
    [(number,)] = rig.sql("SELECT id FROM collections WHERE name = ?", collection)
    stored = rig.sql(
        "SELECT document_id, state FROM revisions JOIN passages ON revision_id = revisions.id"
        " WHERE collection_id = ?",
        number,
    )
    assert sorted(stored) == sorted((name, "ready") for name in documents)
    counted = "SELECT sum(passages) FROM terms WHERE collection_id = ? AND word = 'tea'"
    assert rig.sql(counted, number) == [(len(documents),)]
    for name in documents[::10]:
        assert [hit["document_id"] for hit in rig.search(collection, name, k=3)].count(name) == 1
