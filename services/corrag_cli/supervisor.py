"""Keeps child processes alive, and leaves none behind."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 8
_STEADY_SECONDS = 20
_LOG_BYTES = 20 << 20


@dataclass
class Child:
    name: str
    command: list[str]
    log: Path
    environment: dict[str, str] = field(default_factory=dict)
    metrics_url: str | None = None
    process: subprocess.Popen[bytes] = field(init=False)
    _started: float = 0
    _quick_deaths: int = 0

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches the launcher alone, which stops in order
                preexec_fn=_die_with_parent,
            )
        self._started = time.monotonic()

    @property
    def dead(self) -> bool:
        return self.process.poll() is not None

    def revive(self) -> bool:
        """Start it again if it died. One that keeps failing by itself waits longer each time."""
        lived = time.monotonic() - self._started
        failed = self.dead and self.process.returncode > 0
        if not self.dead or (failed and lived < min(2**self._quick_deaths, _STEADY_SECONDS - 1)):
            return False
        self._quick_deaths = self._quick_deaths + 1 if failed and lived < _STEADY_SECONDS else 0
        self.start()
        return True

    def rotate_log(self) -> None:
        if self.log.exists() and self.log.stat().st_size > _LOG_BYTES:
            self.log.with_suffix(".log.1").write_bytes(self.log.read_bytes())
            os.truncate(self.log, 0)

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()
        return lines[-1] if lines else f"exit status {self.process.returncode}"


def stop(children: Sequence[Child], drain_seconds: float = 0) -> None:
    """The gateway goes first, so that the workers can answer those who wait at it."""
    _end([one for one in children if one.name == "gateway"], drain_seconds + _GRACE_SECONDS)
    _end(children, _GRACE_SECONDS)


def _end(children: Sequence[Child], seconds: float) -> None:
    """Ask them to finish their work, and end those that do not."""
    processes = [child.process for child in children if hasattr(child, "process")]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + seconds
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
        process.kill()
        process.wait()


def _die_with_parent() -> None:
    """Covers a launcher that is killed outright. Only Linux offers this."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
