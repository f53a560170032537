"""Commands that back a store up and restore it."""

from functools import partial
from pathlib import Path

import click

from dripstone.cli.options import PATH, common, open_memory, store_path, wants_json
from dripstone.cli.output import emit, hint, progress_bar, say
from dripstone.services.auditing import backups
from dripstone.wording import count


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@common
def backup(folder: Path) -> None:
    """Make a checked copy of the store, or bring one up to date.

    Others may go on writing. Whatever has been erased since the last backup to DIR is removed from it.
    """
    with progress_bar() as bar:
        done = open_memory().backup(folder, progress=partial(bar, "Backing up"))
    written = f"{count(done.files_written, 'file')} written, {count(done.bytes_written, 'byte')}"
    emit(done) if wants_json() else say(f"Backed up and checked {count(done.events, 'event')} in {folder}: {written}.")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--erasures", type=PATH, metavar="FILE", help="The latest output of `dripstone audit --json`.")
@common
def restore(folder: Path, erasures: Path | None) -> None:
    """Make a new store from a backup, and carry out the erasures made since.

    The store is made where --store says, which must be a new or empty folder.
    """
    with progress_bar() as bar:
        done = backups.restore(folder, store_path(), erasures=erasures or (), progress=partial(bar, "Verifying"))
    if wants_json():
        emit(done)
    else:
        say(f"Verified {count(done.events, 'event')}, and restored them to {store_path()}.")
        if done.listed:
            lacked = f"The backup lacked {done.erasures:,} of the {count(done.listed, 'erasure')} listed"
            say(f"{lacked}, so {count(done.erased_turns, 'turn')} had to be erased again.")
    if not done.listed:
        advice = f"{erasures} lists no erasure." if erasures else "To keep it out, restore with --erasures FILE."
        hint(f"Whatever was erased after this backup is back. {advice}")
