"""docker-compose.yml, as Compose itself reads it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from corrag.programs import find_program
from corrag.settings import Settings

ROOT = Path(__file__).parents[2]


def tool(name, package=None):
    return find_program(name, package or name, Settings().cache_dir)


def run(*command, **options):
    """With none of this process's settings, which Compose would prefer to those of .env."""
    bare = {name: os.environ[name] for name in ("PATH", "HOME")}
    return subprocess.run(command, env=bare, capture_output=True, text=True, **options)


def copy_project(folder):
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    for name in ("docker-compose.yml", ".env.example"):
        shutil.copy(ROOT / name, folder)
    return folder


def config(folder):
    return run(tool("docker-compose"), "--profile=cli", "config", "--format=json", cwd=folder)


def services(folder):
    done = config(folder)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]
