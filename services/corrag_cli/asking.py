"""`corrag ask` and `corrag chat`."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from corrag.errors import CorragError, InvalidInput, NotFound, Unauthorized
from corrag.schemas import Answer
from corrag.schemas.answers import Approach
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

Where = Annotated[list[str] | None, typer.Option("--filter", help="Metadata, as NAME=VALUE.")]
Mode = Annotated[Approach | None, typer.Option(help="Force the direct path, or the agent.")]
_EXIT_CODES = {"no_answer": 3, "clarify": 4}
_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
_HELP = (
    "/new starts a conversation, /rate 1-5 rates the last answer, /profile shows yours, /quit ends."
)


@reporting_errors
def ask(
    question: Annotated[str, typer.Argument(help="A question, or a spreadsheet of questions.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    user: User = None,
    where: Where = None,
    choice: Annotated[str | None, typer.Option(help="One of the choices offered for it.")] = None,
    conversation: Annotated[str | None, typer.Option(help="An id under which to go on.")] = None,
    mode: Mode = None,
    target: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="For a spreadsheet: the .xlsx or .csv to write."),
    ] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question. Exits with 3 if it has no answer, and 4 if it needs a choice."""
    client = connect(data_dir)
    fields = {"choice": choice, "conversation_id": conversation, "filter": pairs(where)}

    def answer(text: str, own_user: str | None = None) -> Answer:
        return client.ask(
            collection, text, user_id=own_user or user, options={"mode": mode}, **fields
        )

    if target or _names_a_sheet(question):
        from corrag_cli.batch import answer_sheet  # a single question starts faster without it

        target = target or _beside(Path(question))
        counts = answer_sheet(Path(question), target, answer, err)
        totals = ", ".join(f"{counts[status]} {status}" for status in sorted(counts))
        print(json.dumps({"out": str(target), **counts}) if as_json else f"{target}: {totals}")
        sys.exit(bool(counts["error"]))
    result = answer(question)
    if as_json:
        print(result.model_dump_json())
    else:
        show_answer(out, result)
    sys.exit(_EXIT_CODES.get(result.status, 0))


@reporting_errors
def chat(
    collection: CollectionName = DEFAULT_COLLECTION,
    user: User = None,
    where: Where = None,
    mode: Mode = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Hold a conversation, one question to a line."""
    client, last = connect(data_dir), None
    fields = {"user_id": user, "filter": pairs(where), "options": {"mode": mode}}

    def respond(line: str, last: Answer | None) -> Answer | None:
        match line.split():
            case ["/new"]:
                return None
            case ["/rate", stars] if last and stars.isdecimal():
                client.rate(last.id, int(stars))
            case ["/profile"] if user:
                facts = client.profile(collection, user).facts
                out.print(printable("\n".join(f"{one.slot}: {one.value}" for one in facts)))
            case [word, *_] if word.startswith("/"):
                err.print(f"{_HELP} /profile needs --user.")
            case _:
                talk = last and last.conversation_id
                with err.status("Searching and checking"):
                    last = client.ask(collection, line, conversation_id=talk, **fields)
                print(last.model_dump_json()) if as_json else show_answer(out, last, typed=True)
        return last

    while (line := _next_line()) not in ("/quit", "/exit"):
        try:
            last = respond(line, last) if line else last
        except (Unauthorized, NotFound):
            raise
        except CorragError as error:
            err.print(f"corrag: {error}", style="red")


def _next_line() -> str:
    prompt = "\n> " if sys.stdin.isatty() else ""
    if prompt and "readline" not in sys.modules:
        import readline  # noqa: F401  (importing it turns on line editing)

        err.print(_HELP, style="dim")
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        return input(prompt).strip()
    return "/quit"


def _names_a_sheet(text: str) -> bool:
    """A question may end in a file's name, so one with spaces must be a file that exists."""
    return text.lower().endswith(_SHEETS) and (" " not in text or os.path.isfile(text))  # noqa: PTH113


def _beside(source: Path) -> Path:
    suffix = ".xlsx" if source.suffix.lower().startswith(".xls") else ".csv"
    target = source.with_name(f"{source.stem}.answers{suffix}")
    if target.exists():
        raise InvalidInput(f"{target} exists. Name it, or another file, with --out.")
    return target
