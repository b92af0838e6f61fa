"""A lost index, a lost embedding server, and the launcher's own end."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil

from support.chat_server import Hang, Held, Status
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import until


def question_under_way(stack, server, name):
    server.script(Hang(), RIGHT)
    job_id = stack.submit(name, QUESTION)
    until(lambda: server.requests)
    return job_id


def assert_answered(stack, job_id):
    answer = stack.ended(job_id)["answer"]
    assert (answer["status"], answer["text"], answer["notices"]) == ("answered", RIGHT, [])


def await_reindexing(stack, name):
    path = f"/v1/collections/{name}/documents/metformin"
    until(lambda: stack.http.get(path).json()["state"] == "ready")


def test_work_is_accepted_while_redis_is_away(rig, name):
    rig.broker.kill()
    try:
        until(lambda: "Redis" in rig.http.get("/readyz").text)
        question, upload = rig.submit(name, QUESTION), rig.upload(rig.collection(), leaflet())
        until(lambda: rig.probe("refine") == 503)
        assert rig.probe("refine", "healthz") == 200
    finally:
        rig.broker.start()
    assert_answered(rig, question)
    assert rig.ended(upload)["documents"][0]["state"] == "ready"


def test_killed_indexers_and_a_lost_index_lose_no_document(rig, name):
    notes = [{"id": f"n{n}", "text": f"Shelf {n} holds tea."} for n in range(200)]
    upload = rig.upload(name, *notes)
    until(lambda: rig.http.get(f"/v1/jobs/{upload}").json()["progress"])
    rig.kill("ingest")
    with rig.paused("retrieve"):
        shutil.rmtree(rig.data_dir / "index")
        rig.kill("retrieve")
    assert {one["state"] for one in rig.ended(upload)["documents"]} == {"ready"}
    assert rig.search(name, QUESTION, k=1)[0]["text"] == RIGHT
    assert [hit["document_id"] for hit in rig.search(name, "shelf 137", k=2)].count("n137") == 1


def test_an_embedding_server_that_is_down_is_named_and_outlived(rig, server, name):
    server.embedding_fault = Status(401)
    job = rig.ended(rig.upload(name, leaflet("2,000")))
    assert "CORRAG_EMBED_BASE_URL" in job["error"]["detail"]
    server.embedding_fault = None
    await_reindexing(rig, name)
    assert "2,000" in rig.search(name, QUESTION)[0]["text"]


def test_a_killed_launcher_leaves_no_process_and_a_restart_with_a_new_embedder_loses_nothing(
    rig, server, name
):
    job_id = question_under_way(rig, server, name)
    processes = psutil.Process(rig.process.pid).children(recursive=True)
    rig.stop(signal.SIGKILL)
    rig.await_end_of(processes)
    assert "not running" in rig.cli("status").stderr
    server.embedding_requests.clear()
    rig.settings["embed_model"] = "second"
    rig.start()
    assert_answered(rig, job_id)
    await_reindexing(rig, name)
    assert {body["model"] for body in server.embedding_requests} == {"second"}
    assert any(RIGHT in text for body in server.embedding_requests for text in body["input"])
    assert len(list((rig.data_dir / "index").iterdir())) == 1


def test_sigterm_answers_those_who_wait_and_stops_every_service(rig, server, name):
    processes = psutil.Process(rig.process.pid).children(recursive=True)
    server.script(slow := Held(RIGHT))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(rig.ask, name, QUESTION)
        until(lambda: server.requests)
        rig.process.terminate()
        until(lambda: rig.probe("gateway") is None)
        slow.release.set()
    assert answer.result()["text"] == RIGHT
    assert rig.process.wait(60) == 0
    rig.await_end_of(processes)
    assert not (rig.data_dir / "running.json").exists()
