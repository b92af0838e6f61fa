"""Programs that corrag runs: the one on PATH, else a copy fetched once from conda-forge."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from corrag.errors import SetupError


def find_program(name: str, package: str, cache_dir: Path) -> Path:
    if installed := shutil.which(name):
        return Path(installed)
    prefix = cache_dir / "programs" / name
    complete = prefix / ".complete"
    if not complete.exists():  # a prepared cache is never written, and may be read-only
        _fetch(name, package, complete)
    if not complete.exists():
        raise SetupError(
            f"{name} could not be fetched from conda-forge. Check the connection (HTTPS_PROXY is "
            f"honoured), or install {name} with your package manager so that it is on PATH."
        )
    return prefix / "bin" / name


def _fetch(name: str, package: str, complete: Path) -> None:
    complete.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{complete.parent}.lock"):
        if not complete.exists():
            print(f"Fetching {name} from conda-forge", file=sys.stderr)
            # The installer can crash its interpreter on exit, so the marker is what counts.
            subprocess.run([sys.executable, "-m", __name__, package, str(complete)], check=False)


async def _install(package: str, complete: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect()
    )
    prefix = complete.parent
    await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=True)
    complete.touch()


if __name__ == "__main__":
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
    os._exit(0)
