import pytest

from corrag.store.database import Database
from support.graph_records import GraphRecords


@pytest.fixture(scope="session")
def graph_database(tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('graph')}/corrag.db")
    database.migrate()
    yield database
    database.engine.dispose()


@pytest.fixture
def empty(graph_database, tmp_path):
    return GraphRecords(graph_database, tmp_path.name)
