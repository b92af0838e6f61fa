"""A real `corrag up`, as a user would start it."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import httpx
import psutil
import redis
from prometheus_client.parser import text_string_to_metric_families

KEY = "test-key-0123456789"
CORRAG = str(Path(sys.executable).with_name("corrag"))
_DEFAULTS = {"api_key": KEY, "cache_patience": 5}  # a loaded machine makes no stray misses
_FIRST_START_SECONDS = 1_200  # it may download and convert the models


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(**settings):
    """This process's, with no corrag setting but the cache folder and those given."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CORRAG_") or name == "CORRAG_CACHE_DIR"
    }
    return inherited | {f"CORRAG_{name.upper()}": str(value) for name, value in settings.items()}


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


class Stack:
    def __init__(self, data_dir, **settings):
        self.data_dir, self.settings = Path(data_dir), _DEFAULTS | settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        headers = {"Authorization": f"Bearer {KEY}"}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=180, trust_env=False)

    def launch(self):
        command = [CORRAG, "up", "--port", str(self.port), "--data-dir", str(self.data_dir)]
        self.process = subprocess.Popen(command, env=environment(**self.settings))

    def start(self):
        self.launch()
        try:
            until(self.ready, _FIRST_START_SECONDS)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    @staticmethod
    def await_end_of(processes):
        """An orphan that has ended stays a zombie until the system collects it."""

        def lives(process):
            with contextlib.suppress(psutil.NoSuchProcess):
                return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

        until(lambda: not any(map(lives, processes)), 30)

    def ready(self):
        assert self.process.poll() is None, "corrag up ended"
        try:
            return self.http.get("/readyz").status_code == 200
        except httpx.TransportError:
            return False

    def cli(self, *arguments):
        command = [CORRAG, *map(str, arguments), "--data-dir", str(self.data_dir)]
        return subprocess.run(command, env=environment(), capture_output=True, text=True)

    def services(self):
        listed = json.loads(self.cli("status", "--json").stdout)["services"]
        return {service["name"]: service for service in listed}

    def service(self, name):
        """What `corrag status` lists for it, without the second that the command takes."""
        listed = json.loads((self.data_dir / "running.json").read_bytes())["services"]
        return next(service for service in listed if service["name"] == name)

    def kill(self, name):
        """SIGKILL a service, and return once the launcher has started its successor."""
        pid = self.service(name)["pid"]
        os.kill(pid, signal.SIGKILL)
        until(lambda: self.service(name)["pid"] != pid)

    @contextlib.contextmanager
    def paused(self, name):
        process = psutil.Process(self.service(name)["pid"])
        process.suspend()
        try:
            yield
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()

    @property
    def redis_url(self):
        return psutil.Process(self.service("gateway")["pid"]).environ()["CORRAG_REDIS_URL"]

    def redis(self):
        return redis.Redis.from_url(self.redis_url, decode_responses=True)

    def metrics(self, service):
        return httpx.get(self.service(service)["metrics_url"], timeout=60, trust_env=False).text

    def metric(self, service, name, **labels):
        """The sum of the samples that bear these labels."""
        families = text_string_to_metric_families(self.metrics(service))
        samples = [one for family in families for one in family.samples if one.name == name]
        return sum(one.value for one in samples if labels.items() <= one.labels.items())

    def log(self, service):
        return (self.data_dir / "logs" / f"{service}.log").read_text()

    def collection(self, *documents):
        """A new collection that holds these documents, each a dict as the API takes it."""
        name = f"c{uuid.uuid4().hex[:10]}"
        self.http.put(f"/v1/collections/{name}", json={"pack": "general"}).raise_for_status()
        if documents:
            self.add(name, *documents)
        return name

    def add(self, collection, *documents):
        path = f"/v1/collections/{collection}/documents?wait=true"
        return self._post(path, {"documents": list(documents)})

    def ask(self, collection, question, **fields):
        return self._post("/v1/ask", {"collection": collection, "question": question, **fields})

    def submit(self, collection, question, **fields):
        """The id of a question's job."""
        body = {"collection": collection, "question": question, **fields}
        return self._post("/v1/ask?wait=false", body, 202)["id"]

    def upload(self, collection, *documents):
        """The id of an upload's job."""
        path = f"/v1/collections/{collection}/documents"
        return self._post(path, {"documents": list(documents)}, 202)["id"]

    def ended(self, job_id, seconds=180):
        """The job, once it has ended. The gateway may be away meanwhile."""

        def poll():
            with contextlib.suppress(httpx.TransportError):
                job = self.http.get(f"/v1/jobs/{job_id}").json()
                return job["state"] != "running" and job

        return until(poll, seconds)

    def events(self, job_id, after=""):
        """A job's server-sent events as they arrive, each a dict of its fields."""
        path = f"/v1/jobs/{job_id}/events"
        with self.http.stream("GET", path, headers={"Last-Event-ID": after}) as response:
            event = {}
            for line in response.raise_for_status().iter_lines():
                name, _, value = line.partition(": ")
                if name:
                    event[name] = json.loads(value) if name == "data" else value
                elif event:
                    yield event
                    event = {}

    def delete(self, collection, document_id):
        response = self.http.delete(f"/v1/collections/{collection}/documents/{document_id}")
        assert response.status_code == 204, response.text

    def search(self, collection, query, **fields):
        return self._post("/v1/search", {"collection": collection, "query": query, **fields})[
            "hits"
        ]

    def _post(self, path, body, status=200):
        response = self.http.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()
