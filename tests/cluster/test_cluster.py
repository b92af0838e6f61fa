"""From one machine to a cluster, on a closed network. The tests share it, and run in order."""

import io
import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageDraw, ImageFont
from rich.console import Console
from sqlalchemy import func, select

from cluster import servers
from cluster.replicas import cluster_of
from corrag.errors import Forbidden, NotFound, SetupError, Unavailable
from corrag.routes import WORKERS
from corrag.schemas import NewDocument
from corrag.schemas.keys import KeyRequest
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.store.schema import metadata
from corrag_cli.files import await_indexing
from corrag_cli.smoke import Smoke
from support.certificates import Certificates
from support.stack import CORRAG, environment, free_port, until

QUESTION = "How often is the boiler serviced?"
SHELVES = 40


def scan(text):
    image = Image.new("L", (1600, 400), 255)
    ImageDraw.Draw(image).text((80, 120), text, font=ImageFont.load_default(40))
    image.save(file := io.BytesIO(), "PDF", resolution=200, quality=95)
    return file.getvalue()


def indexed(client, job):
    return {one.state for one in await_indexing(client, [job], Console(quiet=True))} == {"ready"}


def backup_of_one_machine(folder, network):
    """`corrag up` over HTTPS, with a certificate for its public name only."""
    tls = Certificates(folder, "corrag.test")
    env = environment(data_dir=folder, tls_cert=tls.cert, tls_key=tls.key) | network.environment

    def cli(*words):
        return subprocess.run([CORRAG, *words], env=env, check=True, stdout=subprocess.PIPE).stdout

    (folder / "boiler.md").write_text("The boiler is serviced every 9 months.")
    (folder / "scan.pdf").write_bytes(scan("The ladder may carry at most 150 kilograms."))
    log = folder / "up.log"
    with servers.process([CORRAG, "up", "--port", str(free_port())], log, env=env) as up:
        until(lambda: up.poll() is not None or "ready at https://" in log.read_text(), 600)
        assert up.poll() is None, log.read_text()
        cli("ingest", folder / "boiler.md", folder / "scan.pdf")
        assert b"indexed again: 2" in cli("reindex")
        return cli("backup", "-")


@pytest.fixture(scope="module")
def cluster(services, tmp_path_factory):
    subprocess.run([CORRAG, "prepare"], env=environment(), check=True)
    with cluster_of(services, tmp_path_factory.mktemp("cluster")) as running:
        running.backup = backup_of_one_machine(tmp_path_factory.mktemp("one"), running.network)
        restored = running.cli("restore", "-", stdin=running.backup)
        assert restored.returncode == 0, restored.stderr
        running.start()
        yield running


@pytest.fixture(scope="module")
def clients(cluster):
    with cluster.client(0) as first, cluster.client(1) as second:
        yield first, second


def stored(cluster):
    database = Database(cluster.environment("cli")["CORRAG_DATABASE_URL"])
    with database.read() as connection:
        count = select(func.count()).select_from
        rows = {name: connection.scalar(count(one)) for name, one in metadata.tables.items()}
    database.engine.dispose()
    return rows | {"places": None}, cluster.qdrant.counts()


def test_what_one_machine_held_is_answered_at_both_gateways(cluster, clients):
    answers = [client.ask("default", QUESTION) for client in clients]
    assert all("9 months" in answer.text for answer in answers)
    assert "150 kilograms" in clients[1].search("default", "ladder")[0].text
    until(lambda: len({name for name, _ in cluster.collector.trace(answers[0].trace_id)}) > 4)


def test_replicas_share_one_index_and_embed_each_passage_once(cluster, clients):
    def add_and_find(number):
        adder, finder = clients[number % 2], clients[1 - number % 2]
        note = NewDocument(id=f"n{number}", text=f"Shelf {number} holds {number + 100} jars.")
        assert indexed(adder, adder.add("shelves", [note]))
        return finder.search("shelves", f"shelf {number}")[0].document_id

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(add_and_find, range(SHELVES)))
    assert found == [f"n{number}" for number in range(SHELVES)]
    assert list(cluster.qdrant.counts().values()) == [SHELVES + 2]
    assert list(cluster.qdrant.embedded.values()) == [1] * (SHELVES + 2)


def ask_about_shelves(clients, cache):
    def ask(number):
        question = f"How many jars does shelf {number} hold?"
        answer = clients[number % 2].ask("shelves", question, options={"cache": cache})
        assert str(number + 100) in answer.text

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, range(SHELVES // 2)))


def test_questions_are_answered_during_a_reindex_and_every_replica_works(cluster, clients):
    with ThreadPoolExecutor() as pool:
        reindexed = pool.submit(cluster.cli, "reindex")
        ask_about_shelves(clients, cache=True)
    assert reindexed.result().returncode == 0
    assert set(cluster.qdrant.embedded.values()) == {2}
    assert not [
        one.name for one in cluster.replicas if one.name in WORKERS and not one.tasks_done()
    ]


def test_reindex_brings_back_a_lost_index(cluster, clients):
    before = cluster.qdrant.counts()
    cluster.qdrant.lose_everything()
    assert cluster.cli("reindex").returncode == 0
    assert cluster.qdrant.counts() == before
    assert clients[0].search("shelves", "shelf 7")[0].document_id == "n7"


def test_the_smoke_test_passes_and_leaves_nothing(cluster):
    before = stored(cluster)
    done = cluster.cli("smoke")
    assert (done.returncode, done.stdout.count(b"ok  ")) == (0, 10), done
    assert stored(cluster) == before


def test_a_smoke_test_that_fails_says_where_and_leaves_nothing(cluster, capsys):
    def refuse(*_, **__):
        raise Unavailable("No answer.")

    before = stored(cluster)
    with cluster.client(1) as client:
        client.search = refuse
        assert not Smoke(client).run()
    assert "FAILED  repeated searches" in capsys.readouterr().out
    assert stored(cluster) == before


def test_only_an_unrestricted_admin_deletes_a_collection(cluster, clients):
    clients[0].put_collection("empty")
    for request in (KeyRequest(role="write"), KeyRequest(role="admin", groups=["a"])):
        key = clients[0].create_key(request).key
        with cluster.client(1, key) as lesser, pytest.raises(Forbidden):
            lesser.delete_collection("empty")
    assert b"admin key" in cluster.cli("smoke", CORRAG_API_KEY=key).stderr
    clients[1].delete_collection("empty")
    with pytest.raises(NotFound):
        clients[0].delete_collection("empty")


def test_a_certificate_of_an_unknown_authority_is_refused(cluster, tmp_path):
    ours, other = cluster.certificates.ca, Certificates(tmp_path).ca
    assert b"not trusted" in cluster.cli("smoke", CORRAG_CA_FILE=str(other)).stderr
    url = cluster.environment("cli")["CORRAG_DATABASE_URL"]
    with pytest.raises(SetupError) as refusal:
        Database.ready(Settings(database_url=url.replace(str(ours), str(other))))
    assert "certificate verify failed" in str(refusal.value.__cause__)


def test_a_restore_is_refused_while_the_cluster_runs(cluster):
    done = cluster.cli("restore", "-", "--replace", stdin=cluster.backup)
    assert b"Stop corrag's services" in done.stderr


def test_one_replica_of_each_stops_under_load_and_nothing_is_lost(cluster, clients):
    leaving = [cluster.of(name)[1].process for name in ("gateway", *WORKERS)]
    refine = cluster.of("refine")[1]
    before = refine.tasks_done()
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(ask_about_shelves, [clients[0]] * 2, cache=False)
        until(lambda: asked.done() or refine.tasks_done() > before)
        for process in leaving:
            process.terminate()
    asked.result()
    assert {process.wait(120) for process in leaving} <= {0, -signal.SIGTERM}


def test_nothing_was_downloaded_or_kept_locally_and_every_log_line_is_json(cluster):
    cluster.stop()
    assert cluster.network.requests == []
    assert not (cluster.folder / "unused").exists()
    for replica in cluster.replicas:
        assert all(map(json.loads, replica.log.read_text().splitlines()))
