"""A stand-in for Qdrant's REST API: qdrant-client's local mode on a loopback socket.

It serves only the calls that corrag makes, and reads each body with the client's own models.
"""

import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from pydantic_core import to_json
from qdrant_client import QdrantClient, models

_DONE = {"operation_id": 0, "status": "completed"}
_PATH = re.compile(r"/collections(?:/([^/]+))?(.*)")


class QdrantServer(ThreadingHTTPServer):
    def __init__(self, api_key=None, certificates=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api_key, self.local, self.lock = api_key, QdrantClient(":memory:"), threading.Lock()
        self.url = f"{'https' if certificates else 'http'}://127.0.0.1:{self.server_port}"
        self.embedded = Counter()
        """How often each point was given its vector."""
        if certificates:
            self.socket = certificates.serving().wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def counts(self):
        with self.lock:
            names = [one.name for one in self.local.get_collections().collections]
            return {name: self.local.count(name).count for name in names}

    def lose_everything(self):
        with self.lock:
            self.local = QdrantClient(":memory:")

    def call(self, method, name, path, body):
        local = self.local
        match method, path:
            case "GET", "":
                return local.get_collections()
            case "GET", "/exists":
                return {"exists": local.collection_exists(name)}
            case "DELETE", "":
                return local.delete_collection(name)
            case "PUT", "":
                asked = models.CreateCollection.model_validate_json(body)
                return local.create_collection(name, asked.vectors, asked.sparse_vectors)
            case "PUT", "/index":
                models.CreateFieldIndex.model_validate_json(body)
                return _DONE
        return self._on_points(name, f"{method} {path}", body)

    def _on_points(self, name, call, body):
        local = self.local
        match call:
            case "PUT /points":
                return local.upsert(name, models.PointsList.model_validate_json(body).points)
            case "PUT /points/vectors":
                points = models.UpdateVectors.model_validate_json(body).points
                self.embedded.update(point.id for point in points)
                return local.update_vectors(name, points)
            case "POST /points/delete":
                return local.delete(name, models.FilterSelector.model_validate_json(body))
            case "POST /points/count":
                return local.count(name)
            case "POST /points/query":
                asked = models.QueryRequest.model_validate_json(body)
                wanted = {"query_filter": asked.filter, "limit": asked.limit}
                return local.query_points(name, asked.query, asked.using, **wanted)
        raise KeyError(call)


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("api-key") != self.server.api_key:
            return self._reply(401, {"status": {"error": "Invalid API key"}})
        name, path = _PATH.fullmatch(urlsplit(self.path).path).groups()
        try:
            with self.server.lock:
                result = self.server.call(self.command, name, path, body)
        except (KeyError, ValueError) as error:  # no such point, or no such collection
            return self._reply(404, {"status": {"error": str(error)}})
        return self._reply(200, {"status": "ok", "time": 0, "result": result})

    do_GET = do_PUT = do_POST = do_DELETE = _handle

    def _reply(self, status, content):
        body = to_json(content)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
