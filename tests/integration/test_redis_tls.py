"""`rediss://`, against a real Redis with a certificate of its own making."""

import shutil
import subprocess

import pytest
import redis
from kombu.exceptions import OperationalError

from corrag import routes
from corrag.bus import Bus
from corrag.messages import Message
from corrag.programs import find_program
from corrag.settings import Settings
from support.stack import free_port, until

CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    " -out ca.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
)


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """Its port, and the file that vouches for it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    program = find_program("redis-server", "redis-server>=7", Settings().cache_dir)
    options = f"--port 0 --bind 127.0.0.1 --tls-port {port} --tls-cert-file ca.pem"
    options += " --tls-key-file key.pem --tls-auth-clients no --logfile log"
    (log := folder / "log").touch()
    with subprocess.Popen([program, *options.split()], cwd=folder) as process:
        try:
            until(lambda: process.poll() is not None or "Ready to accept" in log.read_text())
            if process.poll() is not None:
                pytest.skip("this Redis was built without TLS")
            yield port, folder / "ca.pem"
        finally:
            process.kill()


def test_celery_and_the_client_trust_the_named_authority(secure):
    port, authority = secure
    bus = Bus("test", Settings(redis_url=f"rediss://127.0.0.1:{port}/1?ssl_ca_certs={authority}"))
    bus.send(Message(), routes.INDEX)
    assert bus.redis.llen("index") == 1


@pytest.mark.parametrize("url", ["rediss://127.0.0.1:{}", "rediss://localhost:{}?ssl_ca_certs={}"])
def test_an_unknown_authority_or_another_name_is_refused(secure, url):
    bus = Bus("test", Settings(redis_url=url.format(*secure)))
    with pytest.raises(redis.ConnectionError, match="certificate verify failed"):
        bus.redis.ping()
    with pytest.raises(OperationalError, match="certificate verify failed"):
        bus.send(Message(), routes.INDEX)
