"""`corrag keys`."""

from typing import Annotated

import typer
from pydantic import ValidationError
from pydantic_core import to_json

from corrag.errors import InvalidInput
from corrag.schemas.keys import Key, KeyRequest, Role
from corrag_cli.common import AsJson, DataDir, connect, err, out, reporting_errors
from corrag_cli.display import printable

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
@reporting_errors
def create(
    role: Annotated[Role, typer.Option(help="Each includes those before it.")] = "ask",
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    tenant: Annotated[str | None, typer.Option(help="Only the first key may name another.")] = None,
    user: Annotated[str | None, typer.Option(help="The one user for whom it acts.")] = None,
    any_user: Annotated[bool, typer.Option("--any-user", help="It may act for any user.")] = False,
    collections: Annotated[
        list[str] | None, typer.Option("--collection", "-c", help="Only these. Repeat it.")
    ] = None,
    groups: Annotated[
        list[str] | None, typer.Option("--group", "-g", help="Its access groups. Repeat it.")
    ] = None,
    all_groups: Annotated[
        bool, typer.Option("--all-groups", help="It may read every document.")
    ] = False,
    rate: Annotated[int | None, typer.Option(help="Requests a minute; 0 for no limit.")] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print its secret. That is shown only this once."""
    try:
        request = KeyRequest(
            role=role,
            name=name,
            tenant=tenant,
            user_id=user,
            any_user=any_user,
            collections=collections,
            groups=groups,
            all_groups=all_groups,
            rate=rate,
        )
    except ValidationError as error:
        faults = (f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise InvalidInput("; ".join(faults)) from None
    made = connect(data_dir).create_key(request)
    if not as_json:
        err.print(_line(made))
    print(made.model_dump_json() if as_json else made.key)


@app.command("list")
@reporting_errors
def list_keys(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    keys = connect(data_dir).keys()
    if as_json:
        print(to_json({"keys": keys}).decode())
    else:
        out.print("\n".join(map(_line, keys)) or "No key has been made.", soft_wrap=True)


@app.command()
@reporting_errors
def revoke(
    key_ids: Annotated[list[str], typer.Argument(help="Ids, as `corrag keys list` shows them.")],
    data_dir: DataDir = None,
) -> None:
    """End keys at once, on every gateway."""
    client = connect(data_dir)
    for key_id in key_ids:
        client.revoke_key(key_id)


def _line(key: Key) -> str:
    details = {
        "name": key.name,
        "user": "any" if key.any_user else key.user_id,
        "collections": ",".join(key.collections or ["all"]),
        "groups": "all" if key.groups is None else ",".join(key.groups),
        "rate": key.rate,
        "revoked": key.revoked and key.revoked.date(),
    }
    listed = "  ".join(f"{name}={value}" for name, value in details.items() if value)
    return printable(f"{key.id}  {key.tenant}  {key.role:5}  {listed}")
