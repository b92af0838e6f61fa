"""Compose's commands as local processes. Only addresses and paths differ."""

import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from cluster.compose import tool
from support.stack import free_port, until


@contextmanager
def process(command, log, **options):
    with (
        log.open("ab") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as started,
    ):
        try:
            yield started
        finally:
            started.terminate()
            try:
                started.wait(60)
            finally:
                started.kill()


def healthy(service, usual_port, port, programs):
    """Runs its health check, with the folder of its programs on PATH."""
    kind, *check = (one.replace(usual_port, str(port)) for one in service["healthcheck"]["test"])
    env = service.get("environment", {}) | {"PATH": f"{programs}:{os.environ['PATH']}"}
    command = ["sh", "-c", *check] if kind == "CMD-SHELL" else check
    return subprocess.run(command, env=env, capture_output=True).returncode == 0


@contextmanager
def redis(service, folder):
    program, port = tool("redis-server", "redis-server>=7"), free_port()
    command = [program, *service["command"][1:], "--bind", "127.0.0.1", "--port", str(port)]
    with process(command, folder / "redis.log", cwd=folder):
        until(lambda: healthy(service, "6379", port, program.parent))
        yield port


@contextmanager
def postgres(service, folder, certificates):
    """It takes a password, and TLS only."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    assert found, "Install PostgreSQL's server."
    programs, port, given = Path(found).resolve().parent, free_port(), service["environment"]
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        files = {
            "password": given["POSTGRES_PASSWORD"],
            "hba": "local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n",
            "cert": certificates.cert.read_text(),
            "key": certificates.key.read_text(),
        }
        for name, text in files.items():
            (home / name).touch(0o600)
            (home / name).write_text(text)
        for path in [home, *home.iterdir()] if user else []:
            shutil.chown(path, user)
        name, quiet = given["POSTGRES_USER"], {"cwd": home, "user": user}
        create = f"-D data -U {name} --pwfile password -E UTF8 --no-locale --no-sync".split()
        subprocess.run([programs / "initdb", *create], check=True, capture_output=True, **quiet)
        local = f"-D data -F -l -h 127.0.0.1 -p {port} -k {home} --hba_file={home}/hba"
        local += f" --ssl_cert_file={home}/cert --ssl_key_file={home}/key"
        command = [programs / "postgres", *local.split(), *service["command"][1:]]
        with process(command, folder / "postgres.log", **quiet):
            until(lambda: healthy(service, "5432", port, programs))
            create = f"-h {home} -p {port} -U {name} {given['POSTGRES_DB']}".split()
            subprocess.run([programs / "createdb", *create], check=True)
            yield port


class ClosedNetwork(ThreadingTCPServer):
    """A proxy that forwards nothing, and notes what it was asked for."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Refusal)
        url = f"http://127.0.0.1:{self.server_address[1]}"
        proxies = {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1"}
        self.environment = proxies | {name.upper(): value for name, value in proxies.items()}
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Refusal(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.rfile.readline())
