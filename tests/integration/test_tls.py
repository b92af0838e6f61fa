"""The gateway's certificate files, and the trust of local commands, on a real socket."""

import httpx
import pytest

from corrag.errors import SetupError
from corrag.tls import own_certificate, pinned
from support.certificates import Certificates
from support.qdrant_server import QdrantServer


def test_a_pinned_certificate_is_trusted_under_any_name_and_no_other_is(tmp_path):
    ours, other = (Certificates(tmp_path / name, "corrag.test") for name in ("ours", "other"))
    ours.cert.write_text(f"subject=서버\n{ours.cert.read_text()}{other.cert.read_text()}")
    trust = pinned(own_certificate(ours.cert, ours.key))
    with QdrantServer(None, ours) as server:
        assert httpx.get(f"{server.url}/collections", verify=trust, trust_env=False).is_success
    with QdrantServer(None, other) as server, pytest.raises(httpx.ConnectError, match="verify"):
        httpx.get(f"{server.url}/collections", verify=trust, trust_env=False)


def test_wrong_files_are_named_by_their_settings(tmp_path):
    ours, other = Certificates(tmp_path / "ours"), Certificates(tmp_path / "other")
    for chain, key in [(None, ours.key), (ours.cert, other.key), (tmp_path / "none", ours.key)]:
        with pytest.raises(SetupError, match="CORRAG_TLS_CERT"):
            own_certificate(chain, key)
