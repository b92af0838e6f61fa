"""One index on a server, over its life: lost, taken over, indexed again, a collection deleted."""

import pytest
from sqlalchemy import func, select

from corrag.errors import Conflict, Unavailable
from corrag.settings import Settings
from corrag.store.collections import Collections
from corrag.store.database import Database
from corrag.store.reindexing import Reindexing
from corrag.store.removal import drop_collection, remove_documents
from corrag.store.schema import metadata, terms
from corrag_retrieve.bm25 import passage_vector
from corrag_retrieve.index import Where
from corrag_retrieve.index.server import ServerIndex, connect, owner_of
from support.chat_server import DIMENSIONS
from support.library import add, indexer_of, running, settle
from support.qdrant_server import QdrantServer


@pytest.fixture
def qdrant():
    with QdrantServer() as server:
        yield server


@pytest.fixture
def index_of(database, qdrant):
    client = connect(Settings(qdrant_url=qdrant.url))
    return lambda embedder: ServerIndex(client, owner_of(database), embedder, DIMENSIONS)


@pytest.fixture
def indexer(database, index_of):
    opened = indexer_of(database, index_of("first"))
    add(database, "c", "a", "apple pie\nplum jam")
    add(database, "c", "b", "apple tea")
    settle(opened)
    return opened


def term_counts(database):
    with database.read() as connection:
        return sorted(connection.execute(select(terms)))


def test_each_database_owns_its_own_index(database, tmp_path):
    url = database.engine.url
    other = url.set(database="postgres" if url.username else str(tmp_path / "other.db"))
    assert owner_of(database) == owner_of(Database(str(url))) != owner_of(Database(str(other)))


def test_naming_the_index_needs_no_superuser(postgres):
    admin = Database(postgres("postgres"))
    with admin.write() as connection:
        connection.exec_driver_sql("CREATE ROLE plain LOGIN")
    assert owner_of(Database(str(admin.engine.url.set(username="plain")))) == owner_of(admin)


def test_a_second_replica_keeps_the_index_and_one_with_an_old_embedder_stands_aside(
    database, qdrant, index_of, indexer
):
    assert not indexer_of(database, index_of("first")).step()
    successor = indexer_of(database, index_of("second"))
    add(database, "c", "c", "pear tart")
    assert not indexer.step()
    settle(successor)
    assert qdrant.counts() == {index_of("second").name: 4}


def test_an_index_that_is_lost_under_running_replicas_is_rebuilt(database, qdrant, indexer):
    qdrant.lose_everything()
    add(database, "c", "c", "pear tart")
    settle(indexer)
    assert (list(qdrant.counts().values()), sorted(qdrant.embedded.values())) == ([4], [1, 2, 2, 2])


def test_reindexing_embeds_all_again_and_no_word_goes_missing(database, qdrant, index_of, indexer):
    before, index, found = term_counts(database), index_of("first"), []
    where = Where(Collections(database).get("default", "c").id)
    with running(
        indexer, lambda: found.append(index.by_words(passage_vector(["apple"]), where, 9))
    ):
        assert sum(Reindexing(database).run()) == 2
    assert {len(hits) for hits in found} == {2}
    assert (list(qdrant.embedded.values()), term_counts(database)) == ([2, 2, 2], before)


def test_reindexing_with_no_indexer_says_so_and_can_be_run_again(database, qdrant, indexer):
    with pytest.raises(Unavailable, match="Check that retrieve runs"):
        list(Reindexing(database, patience=0).run())
    qdrant.lose_everything()
    with running(indexer):
        list(Reindexing(database).run())
    assert list(qdrant.counts().values()) == [3]


def test_a_deleted_collection_leaves_no_row_and_no_point(database, qdrant, indexer):
    def sizes():
        with database.read() as connection:
            count = select(func.count()).select_from
            return {name: connection.scalar(count(one)) for name, one in metadata.tables.items()}

    before = sizes(), qdrant.counts()
    add(database, "doomed", "a", "apple pie")
    settle(indexer)
    doomed = Collections(database).get("default", "doomed")
    for late in (True, False):
        assert remove_documents(database, doomed, 60)
        settle(indexer)
        if late:
            add(database, "doomed", "late", "fig roll")
            with pytest.raises(Conflict, match="added"):
                drop_collection(database, doomed.id)
    assert remove_documents(database, doomed, 60) is None
    drop_collection(database, doomed.id)
    assert (sizes(), qdrant.counts()) == before
