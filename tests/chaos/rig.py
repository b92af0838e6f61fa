"""A stack to break: its own Redis, a scripted model, and a record of every job that ends."""

import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import time

import httpx
import psutil
import redis

from corrag.programs import find_program
from corrag.routes import WORKERS
from corrag.settings import Settings
from support.stack import Stack, free_port, until

FULL = os.environ.get("CORRAG_TEST_CHAOS", "short") == "full"
MODEL_SECONDS = 0.2
_RECORD_ENDINGS = """
CREATE TABLE endings (job_id TEXT, moment REAL);
CREATE TRIGGER ending AFTER UPDATE OF state, result ON jobs WHEN new.state != 'running'
BEGIN INSERT INTO endings VALUES (new.id, (julianday('now') - 2440587.5) * 86400); END;
"""


def faithful(body):
    """A model that takes a moment, and repeats the dose in its first source."""
    time.sleep(MODEL_SECONDS)
    return re.search(r"The maximum dose is [\d,]+ mg a day\.", body["messages"][-1]["content"])[0]


class Redis:
    """It keeps a log on disk, so it can come back as it was, or empty."""

    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self._port}"

    def start(self):
        program = find_program("redis-server", "redis-server>=7", Settings().cache_dir)
        options = ["--port", str(self._port), "--bind", "127.0.0.1", "--appendonly", "yes"]
        self._folder.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [program, *options, "--save", ""], cwd=self._folder, stdout=subprocess.DEVNULL
        )
        until(self._answers)
        return self

    def kill(self, empty=True):
        self.process.kill()
        self.process.wait()
        if empty:
            shutil.rmtree(self._folder)

    def _answers(self):
        with contextlib.suppress(redis.RedisError), redis.Redis.from_url(self.url) as connection:
            return connection.ping()


class Rig(Stack):
    def __init__(self, data_dir, broker, model):
        models = {"llm_model": "scripted", "llm_base_url": model.url, "llm_timeout": 600}
        models |= {"embed_model": "first", "embed_base_url": model.url}
        limits = {"question_timeout": 600, "cache_patience": 1}
        super().__init__(data_dir, redis_url=broker.url, **models, **limits)
        self.broker = broker

    def record_endings(self):
        with contextlib.closing(self._connect()) as connection:
            connection.executescript(_RECORD_ENDINGS)

    def sql(self, query, *values):
        with contextlib.closing(self._connect()) as connection:
            return connection.execute(query, values).fetchall()

    def probe(self, name, path="readyz"):
        """The status of a service's own probe, or None if nothing listens."""
        with contextlib.suppress(httpx.TransportError):
            if name == "gateway":
                return self.http.get("/healthz").status_code
            return self.http.get(
                self.service(name)["metrics_url"].replace("metrics", path)
            ).status_code

    def crash(self, victims):
        """SIGKILL them all, and return once each is back."""
        services = [one for one in victims if "redis" not in one]
        for name in services:
            self.kill(name)
        if len(services) < len(victims):
            self.broker.kill(empty="empty redis" in victims)
            time.sleep(1)
            self.broker.start()
        until(lambda: all(self.probe(name) == 200 for name in services), 600)

    @contextlib.contextmanager
    def full_disk(self):
        """No service can write to any file, by its limit on a file's size."""
        services = [psutil.Process(self.service(one)["pid"]) for one in ("gateway", *WORKERS)]
        soft, hard = services[0].rlimit(psutil.RLIMIT_FSIZE)
        for process in services:
            process.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
        try:
            yield
        finally:
            for process in services:
                process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))

    def _connect(self):
        return sqlite3.connect(self.data_dir / "corrag.db", timeout=60)
