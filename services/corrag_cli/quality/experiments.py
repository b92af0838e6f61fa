"""`corrag experiment`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from pydantic_core import to_json
from rich import box
from rich.table import Table

from corrag.errors import InvalidInput
from corrag.schemas.experiments import Estimate, ExperimentRequest, Report
from corrag_cli.common import (
    DEFAULT_COLLECTION,
    AsJson,
    CollectionName,
    DataDir,
    connect,
    out,
    reporting_errors,
)

app = typer.Typer(help="Compare settings on live questions.", no_args_is_help=True)

EXAMPLE = Path(__file__).with_name("example.json")


@app.command()
def example() -> None:
    """Print a plan with four arms, to save and edit."""
    print(EXAMPLE.read_text(), end="")


@app.command()
@reporting_errors
def start(
    plan: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A JSON file.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    data_dir: DataDir = None,
) -> None:
    """Split the collection's users between the plan's arms."""
    try:
        request = ExperimentRequest.model_validate(json.loads(plan.read_bytes()))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
        raise InvalidInput(f"{plan}: {'; '.join(faults)}") from None
    except ValueError as error:
        raise InvalidInput(f"{plan} is not JSON: {error}") from None
    client = connect(data_dir)
    client.start_experiment(collection, request)
    needed = client.experiment_report(collection, request.name).users_needed
    out.print(f"{request.name} is running. Each arm needs {needed} users who rate.")


@app.command()
@reporting_errors
def stop(
    name: str, collection: CollectionName = DEFAULT_COLLECTION, data_dir: DataDir = None
) -> None:
    """Give everyone the usual settings again."""
    connect(data_dir).stop_experiment(collection, name)


@app.command("list")
@reporting_errors
def list_experiments(
    collection: CollectionName = DEFAULT_COLLECTION,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """The collection's experiments, oldest first."""
    found = connect(data_dir).experiments(collection)
    lines = (
        f"{one.name}  {one.started_at:%Y-%m-%d}  {'stopped' if one.stopped_at else 'running'}"
        for one in found
    )
    print(to_json(found).decode() if as_json else "\n".join(lines) or "There has been none.")


@app.command()
@reporting_errors
def report(
    name: str,
    collection: CollectionName = DEFAULT_COLLECTION,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Each arm's figures with 95% intervals, and the verdict."""
    result = connect(data_dir).experiment_report(collection, name)
    if as_json:
        print(result.model_dump_json())
    else:
        out.print(_table(result), result.verdict)


def _table(result: Report) -> Table:
    arms = result.arms
    table = Table("", *(arm.name for arm in arms), box=box.SIMPLE_HEAD)
    table.add_row("users, questions", *(f"{arm.users}, {arm.questions}" for arm in arms))
    for measure in dict.fromkeys(name for arm in arms for name in arm.measures):
        table.add_row(
            measure.replace("_", " "), *(_shown(arm.measures.get(measure)) for arm in arms)
        )
    table.add_row("worse on", *(", ".join(arm.harms) or "-" for arm in arms))
    return table


def _shown(one: Estimate | None) -> str:
    return f"{one.value:.2f} ({one.low:.2f} to {one.high:.2f})" if one else "-"
