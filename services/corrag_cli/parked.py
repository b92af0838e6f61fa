"""`corrag parked`."""

import typer

app = typer.Typer(help="See and replay jobs that were set aside.", no_args_is_help=True)
