"""The `corrag loadtest` command: its options, its files and its exit code."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from corrag.errors import InvalidInput
from corrag.routes import WORKERS
from corrag_cli.common import AsJson, DataDir, err, out, reporting_errors

_SERVICES = ("gateway", *WORKERS)
_MOST_USERS = 400
"""A tenant's share of the default `max_questions`."""


@reporting_errors
def loadtest(
    service: Annotated[str, typer.Argument(help=f"One of {', '.join(_SERVICES)}.")],
    seconds: Annotated[int, typer.Option(min=1, max=3_600, help="For all steps together.")] = 60,
    users: Annotated[
        int, typer.Option(min=1, max=_MOST_USERS, help="Requests at once, in the last step.")
    ] = 32,
    rate: Annotated[
        float | None,
        typer.Option(min=0, max=1e9, help="Say how many replicas this many a second need."),
    ] = None,
    spend_tokens: Annotated[
        bool, typer.Option("--spend-tokens", help="Call a language model on another machine.")
    ] = False,
    folder: Annotated[
        Path | None,
        typer.Option("--out", help="Where the plots go. By default, corrag-loadtest/SERVICE."),
    ] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Drive one service alone through its queue, or the whole path with `gateway`.

    Exits with 1 if no request succeeded.
    """
    # The drivers and the plotting library would slow every other command's start.
    from corrag_cli.load.display import draw, show
    from corrag_cli.load.plan import Plan
    from corrag_cli.load.running import run

    if service not in _SERVICES:
        raise InvalidInput(f"There is no service {service!r}. Name one of {', '.join(_SERVICES)}.")
    plan = Plan(service=service, seconds=seconds, users=users, data_dir=data_dir)
    report = run(plan, rate, spend_tokens)
    show(err if as_json else out, report)
    if as_json:
        print(report.model_dump_json())
    folder = folder or Path("corrag-loadtest", service)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.json").write_text(report.model_dump_json(indent=1))
        draw(report, folder / "plots.png")
    except OSError as error:
        raise InvalidInput(f"{folder} cannot be written: {error.strerror}.") from None
    err.print(f"Wrote {folder / 'plots.png'}, with report.json beside it.")
    sys.exit(not report.throughput)
