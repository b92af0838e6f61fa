"""One suite for Qdrant Edge, a stand-in server and, if one is named, a real server."""

import os
import subprocess
import sys
import uuid

import pytest

from corrag.errors import SetupError
from corrag.settings import Settings
from corrag_retrieve.index import Point, Where
from corrag_retrieve.index.edge import EdgeIndex
from corrag_retrieve.index.server import ServerIndex, connect
from support.certificates import Certificates
from support.qdrant_server import QdrantServer

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")

POINTS = [
    Point(1, 1, 10, "prose", ["tag\nred", "route\noral"], {7: 1.0, 8: 1.0}),
    Point(2, 1, 10, "table", ["tag\nred"], {7: 2.0}),
    Point(3, 1, 11, "prose", ["tag\n파랑", "route\noral"], {7: 3.0, 2**32 - 1: 1.0}),
    Point(4, 2, 12, "prose", ["tag\nred"], {7: 9.0}),
    Point(5, 1, 11, "prose", [], {}),
]
VECTORS = {1: [1.0, 0.0], 2: [3.0, 3.0], 3: [0.0, 1.0], 4: [1.0, 0.0]}


@pytest.fixture(params=["edge", "stand-in", "server"])
def named(request, tmp_path):
    """Gives the index of a name, not yet loaded."""
    if request.param == "edge":
        yield lambda name, owner="": EdgeIndex(tmp_path / f"index{owner}" / name, 2)
        return
    url, prefix = os.environ.get("CORRAG_TEST_QDRANT_URL"), uuid.uuid4().hex
    key = os.environ.get("CORRAG_TEST_QDRANT_API_KEY")
    if request.param == "server" and not url:
        pytest.skip("CORRAG_TEST_QDRANT_URL is not set")
    with QdrantServer(key) as stand_in:
        url = url if request.param == "server" else stand_in.url
        client = connect(Settings(qdrant_url=url, qdrant_api_key=key))
        yield lambda name, owner="": ServerIndex(client, prefix + owner, name, 2)
        for one in client.get_collections().collections:
            if prefix in one.name:
                client.delete_collection(one.name)


@pytest.fixture
def index(named):
    filled = named("a")
    filled.create()
    filled.add(POINTS)
    filled.set_vectors(VECTORS)
    return filled


def test_words_score_as_a_dot_product_best_first(index):
    found = index.by_words({7: 1.0, 8: 0.5}, Where(1), 10)
    assert list(found.items()) == [(3, 3.0), (2, 2.0), (1, 1.5)]
    assert list(index.by_words({7: 1.0}, Where(1), 2)) == [3, 2]
    assert list(index.by_words({2**32 - 1: 1.0}, Where(1), 2)) == [3]
    assert index.by_words({99: 1.0}, Where(1), 10) == {}


def test_meaning_scores_as_a_cosine_and_skips_what_is_not_embedded(index):
    found = index.by_meaning([2.0, 0.0], Where(1), 10)
    assert list(found) == [1, 2, 3]
    assert list(found.values()) == pytest.approx([1, 0.5**0.5, 0], abs=1e-4)


def test_both_searches_obey_every_filter(index):
    for where, expected in [
        (Where(2), {4}),
        (Where(3), set()),
        (Where(1, kind="table"), {2}),
        (Where(1, hidden=[10]), {3}),
        (Where(1, labels=[["tag\nred", "tag\n파랑"]]), {1, 2, 3}),
        (Where(1, labels=[["tag\nred"], ["route\noral"]]), {1}),
        (Where(1, labels=[[]]), set()),
    ]:
        assert set(index.by_words({7: 1.0}, where, 10)) == expected, where
        assert set(index.by_meaning([1.0, 1.0], where, 10)) == expected, where


def test_writes_can_be_repeated(index):
    index.add(POINTS)
    assert index.count() == len(POINTS)
    for _ in range(2):
        index.remove([10, 12])
    index.tidy()
    assert index.count() == 2
    assert list(index.by_words({7: 1.0}, Where(1), 10)) == [3]


def test_creating_starts_empty_and_deletes_the_index_it_replaces(index, named):
    index.create()
    assert index.count() == 0
    if isinstance(index, EdgeIndex):
        index.close()
    successor = named("b")
    assert not successor.load()
    successor.create()
    assert not named("a").load()


def test_another_databases_index_is_left_alone(index, named):
    named("a", owner="staging").create()
    assert index.count() == len(POINTS)


def test_a_server_is_trusted_by_a_private_authority_and_each_refusal_is_named(tmp_path):
    ours, other = Certificates(tmp_path / "ours"), Certificates(tmp_path / "other")
    with QdrantServer("secret", ours) as server:
        right = {"qdrant_url": server.url, "qdrant_api_key": "secret", "ca_file": ours.ca}
        ServerIndex(connect(Settings(**right)), "owner", "a", 2).create()
        assert server.counts() == {"corrag-owner-a": 0}
        for wrong, told in [
            ({"ca_file": None}, "certificate verify failed"),
            ({"ca_file": other.ca}, "certificate verify failed"),
            ({"qdrant_url": server.url.replace("127.0.0.1", "localhost")}, "mismatch"),
            ({"ca_file": ours.key}, "no readable PEM certificate"),
            ({"qdrant_api_key": "wrong"}, "HTTP 401"),
        ]:
            with pytest.raises(SetupError, match=told):
                connect(Settings(**right | wrong))


def test_edge_keeps_unflushed_writes_through_a_crash(tmp_path):
    crash = f"""
import os, pathlib
from corrag_retrieve.index import Point
from corrag_retrieve.index.edge import EdgeIndex
index = EdgeIndex(pathlib.Path({str(tmp_path)!r}, "a"), 2)
index.create()
index.add({POINTS!r})
index.set_vectors({VECTORS!r})
index.remove([11])
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", crash], check=True)
    index = EdgeIndex(tmp_path / "a", 2)
    assert index.load()
    assert list(index.by_words({7: 1.0}, Where(1), 10)) == [2, 1]
    assert list(index.by_meaning([1.0, 0.0], Where(1), 10)) == [1, 2]


def test_edge_reports_a_damaged_folder(tmp_path):
    index = EdgeIndex(tmp_path / "a", 2)
    index.create()
    index.close()
    for path in tmp_path.rglob("*.json"):
        path.write_text("{")
    assert not index.load()


def test_no_label_is_stored_as_it_was_written():
    assert "oral" not in repr(POINTS[0].payload())
