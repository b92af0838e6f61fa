"""What the commands share: their options, the connection, and how an error ends them."""

import contextlib
import os
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, ParamSpec

import typer
from rich.console import Console

from corrag.client import Client
from corrag.errors import CorragError, InvalidInput
from corrag.settings import load_settings
from corrag.tls import pinned, trusting
from corrag_cli.local import find_stack

P = ParamSpec("P")

# A document's text is never read as markup.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

DataDir = Annotated[Path | None, typer.Option(help="The stack's data folder.", show_default=False)]


def _collections(incomplete: str) -> list[str]:
    """For the shell's completion, which must never show an error."""
    with contextlib.suppress(CorragError), connect(None, timeout=2) as client:
        return [one.name for one in client.collections() if one.name.startswith(incomplete)]
    return []


CollectionName = Annotated[
    str,
    typer.Option(
        "--collection",
        "-c",
        envvar="CORRAG_COLLECTION",
        autocompletion=_collections,
        help="Its name.",
    ),
]
User = Annotated[str | None, typer.Option("--user", help="The user on whose behalf it is done.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DEFAULT_COLLECTION = "default"


def connect(data_dir: Path | None, timeout: float | None = None) -> Client:
    """To the stack in that folder; else to CORRAG_URL; else to the stack in the default folder."""
    settings = load_settings()
    timeout = timeout or settings.question_timeout + 60
    if data_dir is None and (url := os.environ.get("CORRAG_URL")):
        if settings.api_key is None:
            raise InvalidInput("CORRAG_URL needs CORRAG_API_KEY as well.")
        return Client(url, settings.api_key.get_secret_value(), timeout, trusting(settings.ca_file))
    running = find_stack(data_dir or settings.data_dir)
    return Client(running.url, running.api_key, timeout, pinned(running.certificate))


def reporting_errors(command: Callable[P, None]) -> Callable[P, None]:
    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except CorragError as error:
            err.print(f"corrag: {error}", style="red")
            sys.exit(1)

    return run


def pairs(written: list[str] | None) -> dict[str, list[str]]:
    """`NAME=VALUE` arguments as metadata. A name may be given more than once."""
    found: dict[str, list[str]] = {}
    for name, equals, value in (pair.partition("=") for pair in written or ()):
        if not equals:
            raise InvalidInput(f"Write {name!r} as NAME=VALUE.")
        found.setdefault(name, []).append(value)
    return found
