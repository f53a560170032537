"""Signing the log, proving that single events are in it, and checking such proofs with no store."""

import os
from typing import Any

import msgspec
from msgspec import Struct

from dripstone.events.errors import DamageError, RefusedError
from dripstone.events.schema.messages import check_text
from dripstone.events.storage.log import Log
from dripstone.handlers.rules.version import RULES_VERSION
from dripstone.replay.proofs import inclusion, signing
from dripstone.replay.proofs.evidence import evidence_for
from dripstone.replay.proofs.log_tree import log_tree
from dripstone.replay.proofs.merkle import Tree
from dripstone.replay.proofs.notes import VerifierKey
from dripstone.services.checks import checked_path
from dripstone.session import Session
from dripstone.sinks import private_opener

File = str | os.PathLike[str]


class Proof(Struct, frozen=True):
    seq: int
    why: str  # the prover's word for how the event bears on the id; the proof does not vouch for it
    name: str  # of its file
    text: str


class Proven(Struct, frozen=True):
    """What a proof shows: that `event` is number `seq` in the log that `signer` signed at `log_size` events."""

    seq: int
    signer: str
    log_size: int
    event: dict[str, Any]  # as it is stored. A part that is not disclosed is "erased:" and its digest


def new_signer(name: str, file: File) -> str:
    """Write a new private key to `file`, which must be outside the store. Returns the verifier key, to hand out."""
    check_text("name", name)
    return signing.write_key(name, checked_path(file))


def sign_checkpoint(session: Session, signer: File) -> str:
    """Raises `RefusedError` unless the log extends the last one that this signer signed."""
    with signing.Signer(checked_path(signer)) as key, session.own_log() as log:
        return key.sign(_tree(session, log))


def prove(session: Session, id: str, *, signer: File, scope: str | None = None, out: File | None = None) -> list[Proof]:
    """A proof for each event behind an entry, chain, article or proposal, or for one turn or `seq:N`.

    With `out`, they are also written to that folder.
    """
    check_text("id", id)
    folder = None if out is None else checked_path(out)
    with session.reading() as store:
        evidence = evidence_for(store, id, scope)
    with signing.Signer(checked_path(signer)) as key, session.own_log() as log:
        tree, proofs = _tree(session, log), []
        checkpoint = key.sign(tree)
        for (seq, why, disclosed), line in zip(evidence, log.stored_lines([e.seq for e in evidence]), strict=True):
            previous = log.link(seq - 1).encode()
            text = inclusion.write_proof(line, previous, disclosed, seq - 1, tree.path(seq - 1), checkpoint)
            try:
                inclusion.check_proof(text, key.verifier)
            except RefusedError as error:
                raise DamageError(f"the proof of event {seq} fails, as {error}: verify the store") from None
            proofs.append(Proof(seq, why, f"event-{seq}{inclusion.SUFFIX}", text))
    if folder is not None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for proof in proofs:
            with open(folder / proof.name, "wb", opener=private_opener) as file:
                file.write(proof.text.encode())
    return proofs


def verify_proof(proof: str | bytes, verifier: str) -> Proven:
    """Takes the proof's text, and raises `RefusedError` unless all of it holds. It needs no store."""
    check_text("verifier", verifier)
    key = VerifierKey.parse(verifier)
    seq, line, head = inclusion.check_proof(
        proof.decode(errors="surrogateescape") if isinstance(proof, bytes) else proof, key
    )
    try:
        return Proven(seq, head.name, head.size, msgspec.json.decode(line, type=dict[str, Any]))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise RefusedError("it does not hold an event's line") from None


def _tree(session: Session, log: Log) -> Tree:
    """Call it under the signer's lock, or a slower process could bring the signer a shorter log."""
    with session.reading() as store:
        size, upgraded = store.position, store.shared.rules == RULES_VERSION
    return log_tree(log, size, save=upgraded and session.until is None)  # reading an older store writes nothing
