"""A Qdrant server that refuses connections, or takes them and never answers."""

import socket

import pytest

from corrag.outages import explain


@pytest.mark.parametrize("listening", [False, True], ids=["dead", "frozen"])
def test_the_index_is_named(listening):
    qdrant = pytest.importorskip("qdrant_client")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        client = qdrant.QdrantClient(url, timeout=1, check_compatibility=False, trust_env=False)
        with pytest.raises(qdrant.http.exceptions.ApiException) as caught:
            client.count("corrag")
    assert "CORRAG_QDRANT_URL" in str(explain(caught.value))
