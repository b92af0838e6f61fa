"""`corrag doctor`: checks each part, and names the fix for what fails."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from corrag.errors import Unavailable
from corrag.settings import Settings, load_settings
from corrag_cli.common import AsJson, DataDir, out, reporting_errors
from corrag_cli.display import printable
from corrag_cli.local import find_stack

_STYLES = {"ok": "green", "failed": "red", "skipped": "dim"}


@reporting_errors
def doctor(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Check Redis, the stores, each queue's consumer, the models and the language model."""
    from corrag_cli.checks import run_checks  # it imports the drivers

    findings = run_checks(settings_in_force(data_dir), data_dir)
    if as_json:
        findings = list(findings)
        print(json.dumps({"checks": [vars(one) for one in findings]}, ensure_ascii=False))
    failed = False
    for one in findings:
        failed |= one.state == "failed"
        for line in _lines(one.state, one.name, one.detail, one.fix) if not as_json else ():
            out.print(printable(line), style=_STYLES[one.state], soft_wrap=True)
    sys.exit(failed)


def _lines(state: str, name: str, detail: str, fix: str) -> Iterator[str]:
    yield f"{state:8}{name:20}{detail}"
    if fix:
        yield f"{'':28}Fix: {fix}"


def settings_in_force(data_dir: Path | None) -> Settings:
    """Those of the local stack if it runs, which may have been started from another shell."""
    if data_dir:
        os.environ["CORRAG_DATA_DIR"] = str(data_dir)
    try:
        services = find_stack(load_settings().data_dir).services
    except Unavailable:
        services = []
    for service in services if data_dir or "CORRAG_URL" not in os.environ else ():
        with contextlib.suppress(psutil.Error):
            own = psutil.Process(service.pid).environ()
            os.environ.update({name: own[name] for name in own if name.startswith("CORRAG_")})
    return load_settings()
