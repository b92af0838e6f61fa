"""`corrag up`: Redis, the workers and the gateway, on one machine."""

import os
import secrets
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis
from filelock import FileLock, Timeout
from rich.console import Console

from corrag.client import Client
from corrag.errors import SetupError, Unavailable
from corrag.routes import WORKERS
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.tls import own_certificate, pinned
from corrag_cli.local import Running, Service, note_path, write_private
from corrag_cli.preparing import prepare_models, redis_program
from corrag_cli.supervisor import Child, stop

_TICK_SECONDS = 0.2


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """A data folder has one user at a time."""
    os.umask(0o077)
    with ExitStack() as undo:
        try:
            (folder / "logs").mkdir(parents=True, exist_ok=True)
            undo.enter_context(FileLock(folder / "lock", timeout=0))
        except Timeout:
            raise SetupError(
                f"corrag already runs in {folder}. Stop it, or pass --data-dir."
            ) from None
        except OSError as error:
            raise SetupError(
                f"{folder} cannot be written ({error.strerror}). Pass --data-dir."
            ) from None
        yield


class Stack:
    def __init__(self, settings: Settings, console: Console) -> None:
        self._settings, self._console = settings, console
        self._logs = settings.data_dir / "logs"
        self._children: list[Child] = []
        self._port = _free_port(settings.host, settings.port)
        self._ports = {self._port}
        self._certificate = own_certificate(settings.tls_cert, settings.tls_key)
        self.url = _url(settings.host, self._port, "https" if self._certificate else "http")
        self.api_key = ""

    def client(self, timeout: float = 180) -> Client:
        return Client(self.url, self.api_key, timeout, pinned(self._certificate))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Inside, every service is ready. SIGTERM and Ctrl-C leave through the clean-up."""
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, _leave)
        with ExitStack() as undo:
            undo.enter_context(claimed(self._settings.data_dir))
            self.api_key = _api_key(self._settings)
            redis_url = self._redis(undo)
            prepare_models(self._settings, self._console)
            Database.ready(self._settings).engine.dispose()
            services = [self._service(name, redis_url) for name in ("gateway", *WORKERS)]
            self._start(services, undo)
            undo.callback(note_path(self._settings.data_dir).unlink, missing_ok=True)
            self._write_note()
            self._await_ready()
            yield

    def supervise(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            for child in self._children:
                child.rotate_log()
                if child.revive():
                    self._console.print(f"{child.name} stopped and was restarted; see {child.log}")
                    if child.name == "gateway":
                        self._reread_certificate()
                    self._write_note()

    def _reread_certificate(self) -> None:
        """A new gateway presents what the file holds now. If that is bad, its own log says so."""
        with suppress(SetupError):
            self._certificate = own_certificate(self._settings.tls_cert, self._settings.tls_key)

    def _redis(self, undo: ExitStack) -> str:
        """On a socket in a private folder, and never on disk: SQL holds all that must last."""
        if self._settings.redis_url:
            return _reachable(self._settings.redis_url.get_secret_value())
        program = redis_program(self._settings)
        scratch = Path(undo.enter_context(_socket_folder()))
        address = scratch / "redis.sock"
        options = {"port": "0", "unixsocket": address, "unixsocketperm": "700", "dir": scratch}
        options |= {"save": "", "maxmemory-policy": "noeviction", "loglevel": "warning"}
        flags = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        self._start([Child("redis", [str(program), *flags], self._logs / "redis.log")], undo)
        return f"unix://{address}"

    def _service(self, name: str, redis_url: str) -> Child:
        settings = self._settings
        while (metrics_port := _free_port(settings.host, 0)) in self._ports:
            pass  # a port stays free, and can be offered again, until its service has started
        self._ports.add(metrics_port)
        environment = {
            "CORRAG_DATA_DIR": str(settings.data_dir.resolve()),
            "CORRAG_REDIS_URL": redis_url,
            "CORRAG_API_KEY": self.api_key,
            "CORRAG_PORT": str(self._port),
            "CORRAG_METRICS_PORT": str(metrics_port),
            "MALLOC_ARENA_MAX": "2",
            "OPENBLAS_NUM_THREADS": "1",
        }
        command = [sys.executable, "-P", "-m", f"corrag_{name}"]
        metrics_url = f"{_url(settings.host, metrics_port)}/metrics"
        return Child(name, command, self._logs / f"{name}.log", environment, metrics_url)

    def _start(self, children: list[Child], undo: ExitStack) -> None:
        undo.callback(stop, children, self._settings.drain_seconds)
        for child in children:
            child.start()
        self._children += children

    def _write_note(self) -> None:
        services = [
            Service(name=child.name, pid=child.process.pid, metrics_url=child.metrics_url)
            for child in self._children
        ]
        note = Running(
            url=self.url,
            api_key=self.api_key,
            certificate=self._certificate,
            pid=os.getpid(),
            services=services,
        )
        write_private(note_path(self._settings.data_dir), note.model_dump_json())

    def _await_ready(self) -> None:
        with (
            self.client(timeout=10) as client,
            self._console.status("Starting") as status,
        ):
            while True:
                for child in (one for one in self._children if one.dead):
                    raise SetupError(
                        f"{child.name} did not start: {child.last_words()} (see {child.log})"
                    )
                try:
                    return client.check_ready()
                except Unavailable as waiting:
                    status.update(f"Starting. {waiting}")
                    time.sleep(_TICK_SECONDS)


def _leave(*_: object) -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # a second signal must not cut the clean-up short
    sys.exit(0)


def _socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A socket's whole path must fit in about a hundred bytes."""
    parent = None if len(tempfile.gettempdirb()) < 70 else "/tmp"
    return tempfile.TemporaryDirectory(prefix="corrag-", dir=parent)


def _reachable(url: str) -> str:
    try:
        with redis.Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5) as connection:
            connection.ping()
    except (redis.RedisError, ValueError) as error:
        raise SetupError(
            f"Redis did not answer ({type(error).__name__}). Check CORRAG_REDIS_URL, or unset it "
            "and corrag starts its own."
        ) from None
    return url


def _api_key(settings: Settings) -> str:
    if settings.api_key:
        return settings.api_key.get_secret_value()
    path = settings.data_dir / "api_key"
    if not path.exists():
        write_private(path, secrets.token_urlsafe(32))
    return path.read_text().strip()


def _free_port(host: str, port: int) -> int:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise SetupError(
            f"Port {port} on {host} is taken or not allowed ({os.strerror(error.errno or 0)}). "
            "Choose another with `corrag up --port N`, or `make run PORT=N`."
        ) from None


def _url(host: str, port: int, scheme: str = "http") -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
