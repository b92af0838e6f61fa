"""Runs the rows that are named, or all of them, and prints and saves the figures."""

import json
import os
import platform
import signal
import tempfile
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import psutil
import typer
from rich import box
from rich.console import Console
from rich.table import Table

from bench import answering, footprint, indexing
from bench.labels import OWN_SET, read_labels
from bench.rig import CORRAG, HAYSTACK, SEQUENTIAL, SYSTEMS, TINY, Rig, Size
from bench.timing import CORES
from corrag.errors import InvalidInput
from corrag_cli.common import err, reporting_errors
from corrag_cli.simulation.behaviour import NOTICE

ROWS = {
    "time": (answering.time, [(one, "alone") for one in SYSTEMS]),
    "tokens": (answering.tokens, [(SEQUENTIAL, "alone"), (CORRAG, "alone")]),
    "calls": (answering.calls, [(CORRAG, "alone")]),
    "first-round": (answering.first_round, [(CORRAG, "alone")]),
    "cache": (answering.cache, []),
    "throughput": (answering.throughput, [(HAYSTACK, "crowd"), (CORRAG, "crowd")]),
    "waiting": (answering.waiting, []),
    "keyword": (indexing.keyword, []),
    "memory": (footprint.memory, []),
    "start": (footprint.start, []),
    "embedding": (indexing.embedding, []),
    "index": (indexing.index, []),
}
"""In the order in which they run, each with the timed runs that it needs."""
_WITHOUT_STACK = ("embedding", "index")
_LIBRARIES = ("corrag", "langgraph", "haystack-ai", "sentence-transformers", "torch", "onnxruntime")


@reporting_errors
def main(
    rows: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(ROWS)}.")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="A row to leave out.")] = None,
    labelled: Annotated[Path, typer.Option("--set", exists=True, help="An eval set.")] = OWN_SET,
    questions: Annotated[int | None, typer.Option(min=1, help="Asked one at a time.")] = None,
    crowd: Annotated[int | None, typer.Option(min=1, help="Asked for throughput.")] = None,
    slow: Annotated[
        float | None, typer.Option(min=1, max=250, help="Seconds, in `waiting`.")
    ] = None,
    wrong: Annotated[float, typer.Option(min=0, max=1, help="The share of wrong drafts.")] = 0.1,
    tiny: Annotated[bool, typer.Option("--tiny", help="Only show that it runs.")] = False,
    out: Annotated[Path, typer.Option(help="The file to save.")] = Path("corrag-bench/report.json"),
):
    if unknown := {*(rows or ()), *(skip or ())} - ROWS.keys():
        raise InvalidInput(f"There is no row {unknown.pop()!r}. The rows: {', '.join(ROWS)}.")
    names = [one for one in ROWS if one in (rows or ROWS) and one not in (skip or ())]
    size = TINY if tiny else Size()
    size = replace(size, questions=questions or size.questions, crowd=crowd or size.crowd)
    size = replace(size, slow_seconds=slow or size.slow_seconds)
    report = {"notice": NOTICE, "machine": _pinned_machine(), "set": labelled.name}
    report |= {"size": asdict(size), "wrong drafts": wrong, "systems": [], "figures": []}
    out.parent.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        for _ in _measure(Rig(read_labels(labelled), size, wrong, Path(folder)), names, report):
            out.write_text(json.dumps(report, indent=1))
    _show(report)
    err.print(f"Wrote {out}.")


def _measure(rig, names, report):
    """Fills the report in, and yields after each row so that a later failure loses nothing."""
    with rig:
        rig.measure(list(dict.fromkeys(run for name in names for run in ROWS[name][1])))
        for system, workload in rig.runs:
            named = {"system": system, "load": workload}
            report["systems"].append(named | answering.summary(rig, system, workload))
        for name in names:
            err.print(f"Row: {name}")
            if name in _WITHOUT_STACK:
                rig.close()
            found = ROWS[name][0](rig)
            report["figures"] += [{"row": name, **asdict(one), "met": one.met} for one in found]
            yield


def _pinned_machine():
    """Every process that starts from now on keeps to the same cores."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))[:CORES]
        for thread in psutil.Process().threads():
            os.sched_setaffinity(thread.id, cores)
    return {
        "platform": platform.platform(),
        "cores": os.cpu_count(),
        "load before": os.getloadavg()[0],
        "versions": {name: version(name) for name in _LIBRARIES},
    }


def _show(report):
    console = Console(width=140, markup=False, highlight=False)
    for rows in filter(None, (report["systems"], report["figures"])):
        table = Table(*rows[0], box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*map(_cell, row.values()))
        console.print(table)
    console.print(NOTICE)


def _cell(value):
    if isinstance(value, bool):
        return "yes" if value else "NO"
    return f"{value:,.4g}" if isinstance(value, float) else str(value)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
