"""A gateway in a thread, on a real socket. With no workers beside it, its jobs stay `running`."""

import contextlib
import socket
import threading

import httpx
import uvicorn

from corrag.settings import Settings
from corrag_gateway.app import create_app
from support.stack import KEY, until


class Api(httpx.Client):
    """The API, as the holder of one key."""

    def __init__(self, url, key=KEY):
        headers = {"Authorization": f"Bearer {key}"}
        # With no certificates to load, a client is made in no time.
        super().__init__(base_url=url, headers=headers, timeout=180, trust_env=False, verify=False)
        self.key = key

    def make(self, **fields):
        """The same gateway, as the holder of a new key."""
        response = self.post("/v1/keys", json=fields)
        assert response.status_code == 201, response.text
        made = Api(self.base_url, response.json()["key"])
        made.id = response.json()["id"]
        return made

    def at(self, other):
        """The same key, at another's gateway."""
        return Api(other.base_url, self.key)


@contextlib.contextmanager
def gateway(**settings):
    """Gives its `Api` for the first key."""
    app = create_app(Settings(api_key=KEY, **settings))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            until(lambda: server.started)
            with Api(f"http://127.0.0.1:{listener.getsockname()[1]}") as api:
                yield api
        finally:
            server.should_exit = True
            thread.join(60)
