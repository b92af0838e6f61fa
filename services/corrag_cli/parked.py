"""`corrag parked`."""

from typing import Annotated

import typer
from pydantic_core import to_json

from corrag.errors import InvalidInput
from corrag_cli.common import AsJson, DataDir, connect, out, reporting_errors

app = typer.Typer(help="See and replay jobs that were set aside.", no_args_is_help=True)


@app.command("list")
@reporting_errors
def list_parked(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """The jobs that kept killing a worker or could not be read, newest first."""
    with connect(data_dir) as client:
        jobs = client.parked()
    if as_json:
        print(to_json(jobs).decode())
        return
    lines = [
        f"{one.id}  {one.parked:%Y-%m-%d %H:%M}Z  {one.kind}  {one.task or ''}" for one in jobs
    ]
    out.print("\n".join(lines) or "Nothing is parked.", soft_wrap=True)


@app.command()
@reporting_errors
def replay(
    job_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="All that `list` shows.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Run parked jobs again, under their own ids."""
    if bool(job_ids) == every:
        raise InvalidInput("Name the jobs, or pass --all. `corrag parked list` shows them.")
    with connect(data_dir) as client:
        for job_id in job_ids or [one.id for one in client.parked()]:
            out.print(f"{client.replay(job_id).id} is running again.")
