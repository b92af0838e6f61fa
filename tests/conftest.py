import pytest

from corrag.store.database import Database
from support.chat_server import ChatServer
from support.collector import Collector
from support.stack import Stack


@pytest.fixture(scope="session")
def records(tmp_path_factory):
    """A database with no services around it. Tests keep apart by tenant."""
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('records') / 'corrag.db'}")
    database.migrate()
    yield database
    database.engine.dispose()


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The running services, with no language model. Each test makes a collection of its own."""
    running = Stack(tmp_path_factory.mktemp("stack")).start()
    yield running
    running.stop()


@pytest.fixture(scope="session")
def chat_server():
    with ChatServer() as server:
        yield server


@pytest.fixture(scope="session")
def collector():
    """Receives the traces of `model_stack`."""
    with Collector() as server:
        yield server


@pytest.fixture(scope="session")
def model_stack(tmp_path_factory, chat_server, collector):
    """The running services, with the scripted server as their language model."""
    settings = {"llm_model": "scripted", "llm_base_url": chat_server.url, "llm_timeout": 3}
    settings |= {"otlp_endpoint": collector.url, "llm_prompt_price": 2, "llm_completion_price": 10}
    running = Stack(tmp_path_factory.mktemp("model-stack"), **settings).start()
    yield running
    running.stop()


@pytest.fixture
def model(chat_server, model_stack):
    """The language model of `model_stack`, with nothing scripted and no request seen."""
    chat_server.reset()
    yield chat_server
    chat_server.reset()
