import pytest

from support.graph_records import GraphRecords


@pytest.fixture
def empty(records, tmp_path):
    return GraphRecords(records, tmp_path.name)
