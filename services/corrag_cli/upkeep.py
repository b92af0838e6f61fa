"""`corrag prepare`, `backup`, `restore` and `reindex`. They work on the stores, with no gateway.

Each imports what it needs when it runs, so that the other commands start without it.
"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from corrag.settings import load_settings
from corrag_cli.common import DataDir, err, out, reporting_errors


@reporting_errors
def prepare() -> None:
    """Fetch every model and program now, so that corrag then runs with no download."""
    from corrag_cli.preparing import prepare_models, prepare_programs

    settings = load_settings()
    prepare_models(settings, err)
    for program in prepare_programs(settings):
        if not program.is_relative_to(settings.cache_dir):
            out.print(f"{program} is this machine's own: another machine needs it installed.")
    out.print(f"Models and programs are ready in {settings.cache_dir}", soft_wrap=True)


@reporting_errors
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A new file, or - for stdout.")],
    data_dir: DataDir = None,
) -> None:
    """Save the database and your packs as of one moment. corrag may be running."""
    from corrag.store.backups import back_up
    from corrag_cli import stores

    settings = stores.settings_for(data_dir)
    with stores.existing(settings) as database, stores.new_file(file) as written:
        rows = back_up(database, settings.packs_folder, written)
    err.print(f"Saved {_summary(rows)}.")


@reporting_errors
def restore(
    file: Annotated[
        Path,
        typer.Argument(
            exists=True, dir_okay=False, allow_dash=True, help="A backup, or - for stdin."
        ),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the database holds now.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Load a backup into SQLite or PostgreSQL. corrag must be stopped."""
    from corrag.store import backups
    from corrag_cli import stores

    settings = stores.settings_for(data_dir)
    with (
        stores.unused(settings) as database,
        sys.stdin.buffer if file == stores.STANDARD else file.open("rb") as source,
    ):
        rows = backups.restore(database, settings.packs_folder, source, replace)
    out.print(f"Restored {_summary(rows)}. The index is rebuilt when corrag starts.")


@reporting_errors
def reindex(data_dir: DataDir = None) -> None:
    """Index every document again from SQL, while corrag runs and answers."""
    from corrag.store.reindexing import Reindexing
    from corrag_cli import stores

    with (
        stores.existing(stores.settings_for(data_dir)) as database,
        Progress(console=err, transient=True) as progress,
    ):
        work = Reindexing(database)
        bar = progress.add_task("Indexing", total=len(work.revision_ids))
        for done in work.run():
            progress.advance(bar, done)
    out.print(f"Documents indexed again: {len(work.revision_ids):,}")


def _summary(rows: Counter[str]) -> str:
    return f"{rows.total():,} rows (collections: {rows['collections']:,})"
