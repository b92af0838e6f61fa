"""`corrag keys`."""

import typer

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)
