"""The `corrag` command."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from corrag.client import Client
from corrag.schemas import Metadata
from corrag.settings import load_settings
from corrag_cli import asking, files, keys, parked, smoke, upkeep
from corrag_cli.common import (
    DEFAULT_COLLECTION,
    AsJson,
    CollectionName,
    DataDir,
    User,
    connect,
    err,
    out,
    pairs,
    reporting_errors,
)
from corrag_cli.display import printable, show_answer
from corrag_cli.doctor import doctor
from corrag_cli.evaluation.command import eval_command
from corrag_cli.load.command import loadtest
from corrag_cli.local import find_stack
from corrag_cli.quality import experiments, ratings
from corrag_cli.simulation.command import simulate

app = typer.Typer(
    help="Answers from your documents, checked sentence by sentence.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

_SAMPLES = Path(__file__).with_name("samples")
_SAMPLE_QUESTIONS = (
    "What is the maximum daily dose of metformin for adults?",
    "배관 용접 작업은 풍속이 얼마 이상이면 중지하나요?",
)


@app.command()
@reporting_errors
def up(
    port: Annotated[int | None, typer.Option(help="The gateway's port.  [default: 8000]")] = None,
    data_dir: DataDir = None,
    samples: Annotated[bool, typer.Option(help="Load the samples and ask about them.")] = False,
) -> None:
    """Run every service in the foreground, until Ctrl-C or SIGTERM."""
    from corrag_cli.launcher import Stack  # client commands start faster without it

    given = {"CORRAG_PORT": port, "CORRAG_DATA_DIR": data_dir}
    os.environ.update({name: str(value) for name, value in given.items() if value is not None})
    settings = load_settings()
    stack = Stack(settings, err)
    with stack.running():
        client = stack.client()
        if samples:
            show_samples(client)
        key = "from CORRAG_API_KEY" if settings.api_key else f"in {settings.data_dir / 'api_key'}"
        page = "`corrag open` signs a browser in."
        if samples or out.is_terminal:  # a service's log gets no code
            page = f"Open {client.sign_in_address()}"
        ready = f"corrag is ready at {stack.url} (API key {key}). Ctrl-C stops it."
        out.print(f"{ready}\n{page}", soft_wrap=True)
        stack.supervise()


@app.command("open")
@reporting_errors
def open_page(data_dir: DataDir = None) -> None:
    """Print an address that signs one browser in to the page, within ten minutes."""
    print(connect(data_dir).sign_in_address())


@app.command()
@reporting_errors
def status(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List the local stack's processes."""
    running = find_stack(data_dir or load_settings().data_dir)
    if as_json:
        print(running.model_dump_json(include={"url", "services"}))
        return
    out.print(running.url)
    for service in running.services:
        out.print(f"{service.name:12} pid {service.pid:<8} {service.metrics_url or ''}")


@app.command()
@reporting_errors
def ingest(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Files and folders.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    meta: Annotated[list[str] | None, typer.Option(help="Metadata, as NAME=VALUE.")] = None,
    pack: Annotated[str | None, typer.Option(help="Set the collection's pack first.")] = None,
    user: User = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Add or replace documents, sending only what changed. Exits with 1 if any of them failed."""
    found, skipped = files.collect(paths)
    metadata: Metadata = {name: [*values] for name, values in pairs(meta).items()}
    if user:
        metadata["added_by"] = user
    client = connect(data_dir)
    if pack:
        client.put_collection(collection, pack=pack)
    documents = files.send(client, collection, found, metadata, err)
    for path in skipped:
        err.print(printable(f"skipped {path}: not a known kind of file"), style="yellow")
    for one in documents:
        for message in [one.error.detail] if one.error else one.warnings:
            err.print(printable(f"{one.id}: {message}"), style="red" if one.error else "yellow")
    counts = Counter(
        "failed" if one.error else "unchanged" if one.unchanged else "added" for one in documents
    )
    if as_json:
        print(
            json.dumps({"documents": [one.model_dump() for one in documents]}, ensure_ascii=False)
        )
    else:
        totals = ", ".join(f"{counts[outcome]} {outcome}" for outcome in sorted(counts))
        out.print(f"{collection}: {totals}")
    sys.exit(bool(counts["failed"]))


app.command()(asking.ask)
app.command()(asking.chat)


@app.command()
@reporting_errors
def delete(
    document_ids: list[str],
    collection: CollectionName = DEFAULT_COLLECTION,
    data_dir: DataDir = None,
) -> None:
    """Remove documents from every store."""
    client = connect(data_dir)
    for document_id in document_ids:
        client.delete(collection, document_id)


app.command()(doctor)
app.command()(simulate)
app.command()(loadtest)
app.command("eval")(eval_command)
app.command()(ratings.calibrate)
app.command()(ratings.export_ratings)
app.add_typer(experiments.app, name="experiment")
for command in (upkeep.prepare, upkeep.backup, upkeep.restore, upkeep.reindex, smoke.smoke):
    app.command()(command)
app.add_typer(keys.app, name="keys")
app.add_typer(parked.app, name="parked")


def load_samples(client: Client) -> None:
    client.put_collection("samples", pack="medical")
    files.send(client, "samples", files.collect([_SAMPLES])[0], {"sample": True}, err)


def show_samples(client: Client) -> None:
    load_samples(client)
    for question in _SAMPLE_QUESTIONS:
        out.print(f'\n$ corrag ask -c samples "{question}"', soft_wrap=True)
        show_answer(out, client.ask("samples", question))
    out.print()
