"""Commands that make signers and proofs, and the wording of what a proof shows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from dripstone.cli.options import PATH, common, open_memory, store_path, wants_json
from dripstone.cli.output import emit, emit_all, hint, say
from dripstone.events.errors import InputError, RefusedError
from dripstone.replay.proofs.inclusion import SUFFIX
from dripstone.services.auditing import proving
from dripstone.wording import count

WHAT_PROOFS_SHOW = (
    "A proof shows that its event is in the log that the key's holder signed, unchanged and at that place.",
    "It does not show what followed from the event, such as a promotion, or that no other event matters. "
    "Only a replay of the whole store shows that: `dripstone verify --checkpoint`.",
)
_BLANKS = {"said": "Its words are not disclosed.", "answer": "Its answer is not disclosed."}


@click.group()
def signer() -> None:
    """Make the key that signs checkpoints and proofs."""


@signer.command()
@click.argument("name")
@click.argument("file", type=PATH)
@common
def new(name: str, file: Path) -> None:
    """Write a private key to FILE, and print the verifier key.

    NAME says whose log it signs, such as example.com/helpdesk. Each store needs a key of its own.
    """
    if file.resolve().is_relative_to(store_path().resolve()):
        raise InputError(f"a signer's key must be kept outside the store {store_path()}")
    verifier = proving.new_signer(name, file)
    if wants_json():
        emit({"name": name, "file": str(file), "verifier": verifier})
    else:
        say(verifier)
        hint(f"That is the verifier key: give it to your auditor. Keep {file} secret, and writable.")


@click.command()
@click.argument("wanted", metavar="ID")
@click.option("--signer", type=PATH, metavar="FILE", required=True, help="From `dripstone signer new`.")
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Write the proofs here.")
@click.option("--scope", help="Look only in this scope.")
@common
def prove(wanted: str, signer: Path, out: Path, scope: str | None) -> None:
    """Write proofs that an outsider can check without the store.

    There is one for each event behind an entry, chain, article or proposal, or one for a turn or seq:N.
    """
    proofs = open_memory().prove(wanted, signer=signer, scope=scope, out=out)
    if wants_json():
        emit_all({"seq": proof.seq, "why": proof.why, "file": str(out / proof.name)} for proof in proofs)
    else:
        say(*(f"{out / proof.name}: {proof.why}" for proof in proofs))
        hint(f"To see what they disclose: dripstone verify --proof {out} --verifier KEY")


def check_proofs(path: Path, verifier: str) -> bool:
    """Print what each proof in a file or folder shows, and return whether all of them hold."""
    files = sorted(path.glob(f"*{SUFFIX}"), key=lambda f: (len(f.name), f.name)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no {SUFFIX} file")
    failed = sum(not _check_proof(file, verifier) for file in files)
    if not wants_json():
        proofs = count(len(files), "proof")
        say(f"{failed:,} of {proofs} failed.") if failed else say(f"Verified {proofs}.", *WHAT_PROOFS_SHOW)
    return not failed


def _check_proof(file: Path, verifier: str) -> bool:
    try:
        proven = proving.verify_proof(file.read_bytes(), verifier)
    except RefusedError as error:
        failure = {"file": str(file), "ok": False, "problem": str(error)}
        emit(failure) if wants_json() else say(f"FAILED: {file}: {error}")
        return False
    if wants_json():
        emit({"file": str(file), "ok": True, **msgspec.structs.asdict(proven)})
    else:
        where = f"event {proven.seq} of the {proven.log_size:,} that {proven.signer} signed"
        say(f"{file}: {where}", *(f"  {line}" for line in _shown(proven.event)))
    return True


def _shown(event: dict[str, Any]) -> Iterator[str]:
    """Every field that is disclosed, whatever its type, so that the prover sees all that they hand over."""
    for name, value in event.items():
        if name in _BLANKS and isinstance(value, str):
            yield _BLANKS[name]
        elif name in _BLANKS and isinstance(value, dict):
            yield from (f"{name}.{field}: {_plain(each)}" for field, each in value.items() if field != "salt")
        elif name not in ("seq", "trace") and value is not None:
            yield f"{name}: {_plain(value)}"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
