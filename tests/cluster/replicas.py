"""Two replicas of every service in docker-compose.yml, with TLS wherever it ends in corrag."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from cluster import servers
from corrag.client import Client
from corrag.routes import WORKERS
from corrag.tls import trusting
from support.certificates import Certificates
from support.collector import Collector
from support.qdrant_server import QdrantServer
from support.stack import CORRAG, environment, free_port, until


@dataclass
class Replica:
    name: str
    port: int
    metrics_port: int
    log: Path
    process: subprocess.Popen

    def tasks_done(self):
        text = httpx.get(f"http://127.0.0.1:{self.metrics_port}/metrics", trust_env=False).text
        samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
        return sum(one.value for one in samples if one.name == "corrag_tasks_total")


class Cluster:
    def __init__(self, services, folder, undo):
        self.services, self.folder, self._undo = services, folder, undo
        self.certificates = tls = Certificates(folder / "certs")
        self.network = undo.enter_context(servers.ClosedNetwork())
        undo.callback(self.network.shutdown)
        self.collector = undo.enter_context(Collector())
        qdrant_key = services["qdrant"]["environment"]["QDRANT__SERVICE__API_KEY"]
        self.qdrant = undo.enter_context(QdrantServer(qdrant_key, tls))
        redis = undo.enter_context(servers.redis(services["redis"], folder))
        postgres = undo.enter_context(servers.postgres(services["postgres"], folder, tls))
        verified = f"sslmode=verify-full&sslrootcert={tls.ca}"
        self._local = {
            "redis:6379": f"127.0.0.1:{redis}",
            "postgres:5432/corrag": f"127.0.0.1:{postgres}/corrag?{verified}",
            "http://qdrant:6333": self.qdrant.url,
            "http://collector:4318": self.collector.url,
            "/packs": str(folder / "packs"),
        }
        self.replicas, self._ports = [], {redis, postgres}

    def environment(self, name, **settings):
        given = dict(self.services[name]["environment"])
        for there, here in self._local.items():
            given = {key: value.replace(there, here) for key, value in given.items()}
        tls = self.certificates
        own = environment(
            data_dir=self.folder / "unused",
            tls_cert=tls.cert,
            tls_key=tls.key,
            ca_file=tls.ca,
            cache_patience=5,
            **settings,
        )
        return given | own | self.network.environment | {"MALLOC_ARENA_MAX": "2"}

    def start(self):
        """All at once, so that they race for the index."""
        for name in ("gateway", *WORKERS) * 2:
            port, metrics_port = self._port(), self._port()
            command = [sys.executable, *self.services[name]["command"][1:]]
            env = self.environment(name, port=port, metrics_port=metrics_port)
            log = self.folder / f"{name}-{metrics_port}.log"
            started = self._undo.enter_context(servers.process(command, log, env=env))
            self.replicas.append(Replica(name, port, metrics_port, log, started))
        self._undo.callback(self.stop)
        for replica in self.replicas:
            until(lambda replica=replica: self.healthy(replica), 600)

    def stop(self):
        for replica in self.replicas:
            replica.process.terminate()
        for replica in self.replicas:
            replica.process.wait(120)

    def healthy(self, replica):
        assert replica.process.poll() is None, replica.log.read_text()
        own = {"environment": {"CORRAG_METRICS_PORT": str(replica.metrics_port)}}
        service, programs = self.services[replica.name] | own, Path(sys.executable).parent
        return servers.healthy(service, "9100", replica.metrics_port, programs)

    def of(self, name):
        return [one for one in self.replicas if one.name == name]

    def url(self, gateway):
        return f"https://127.0.0.1:{self.of('gateway')[gateway].port}"

    def client(self, gateway, key=None):
        key = key or self.services["cli"]["environment"]["CORRAG_API_KEY"]
        return Client(self.url(gateway), key, verify=trusting(self.certificates.ca))

    def cli(self, *words, stdin=None, **changes):
        """As `docker compose run cli` would."""
        env = self.environment("cli") | changes
        env["CORRAG_URL"] = self.url(0) if self.replicas else ""
        return subprocess.run([CORRAG, *words], env=env, input=stdin, capture_output=True)

    def _port(self):
        """A port stays free, and can be offered again, until its service has started."""
        while (port := free_port()) in self._ports:
            pass
        self._ports.add(port)
        return port


@contextmanager
def cluster_of(services, folder):
    with ExitStack() as undo:
        yield Cluster(services, folder, undo)
