"""The note that a running stack leaves in its data folder, by which client commands find it."""

import os
from pathlib import Path

import psutil
from pydantic import BaseModel

from corrag.errors import Unavailable


class Service(BaseModel):
    name: str
    pid: int
    metrics_url: str | None = None


class Running(BaseModel):
    url: str
    api_key: str
    certificate: str | None = None
    pid: int
    services: list[Service]


def note_path(data_dir: Path) -> Path:
    return data_dir / "running.json"


def find_stack(data_dir: Path) -> Running:
    path = note_path(data_dir)
    running = Running.model_validate_json(path.read_bytes()) if path.exists() else None
    if running is None or not psutil.pid_exists(running.pid):
        raise Unavailable(
            f"corrag is not running in {data_dir}. Start it with `corrag up`, or point at "
            "another stack with --data-dir, or with CORRAG_URL and CORRAG_API_KEY."
        )
    return running


def write_private(path: Path, text: str) -> None:
    """Readable by its owner alone from the first byte, and never seen half written."""
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
    draft.replace(path)
