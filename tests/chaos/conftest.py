"""Faults on real processes. CORRAG_TEST_CHAOS is `short`, the default, or `full`."""

import pytest

from chaos.rig import Redis, Rig, faithful
from support.chat_server import ChatServer
from support.leaflet import leaflet
from support.stack import until


@pytest.fixture(scope="session")
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture(scope="session")
def running_rig(tmp_path_factory, server):
    broker = Redis(tmp_path_factory.mktemp("redis")).start()
    try:
        rig = Rig(tmp_path_factory.mktemp("rig"), broker, server).start()
        rig.record_endings()
        yield rig
        rig.stop()
    finally:
        broker.kill()


@pytest.fixture
def rig(running_rig, server):
    """Ready, whatever the test before did to it."""
    server.reset()
    server.script(faithful)
    if running_rig.process.poll() is not None:
        running_rig.start()
    until(running_rig.ready)
    return running_rig


@pytest.fixture
def name(rig):
    return rig.collection(leaflet())
